<!-- A humanoid that stands freely on its soles, which alone collide. It is no real robot: every length and mass
     is assumed. -->
<mujoco model="Humanoid">
  <include file="../stage.xml"/>
  <compiler angle="degree"/>
  <statistic center="0 0 0.8" extent="1.5"/>
  <default>
    <geom contype="0" conaffinity="0" material="resin"/>
    <default class="motor">
      <geom type="sphere" material="anodised"/>
    </default>
  </default>
  <worldbody>
    <body name="pelvis" pos="0 0 0.9">
      <freejoint name="base"/>
      <geom type="box" size="0.06 0.13 0.04" mass="3"/>
      <body name="left_hip" pos="0 0.1 -0.07">
        <joint name="left_hip_yaw" axis="0 0 1" range="-45 45"/>
        <geom class="motor" size="0.055" mass="1.2"/>
        <body name="left_hip_link">
          <joint name="left_hip_roll" axis="1 0 0" range="-35 35"/>
          <geom class="motor" size="0.05" mass="1.2"/>
          <body name="left_thigh">
            <joint name="left_hip_pitch" axis="0 1 0" range="-120 40"/>
            <geom type="capsule" fromto="0 0 0 0 0 -0.38" size="0.05" mass="2.4"/>
            <body name="left_shin" pos="0 0 -0.38">
              <joint name="left_knee" axis="0 1 0" range="-10 140"/>
              <geom class="motor" size="0.058" mass="1.2"/>
              <geom type="capsule" fromto="0 0 0 0 0 -0.38" size="0.038" mass="1"/>
              <body name="left_ankle" pos="0 0 -0.38">
                <joint name="left_ankle_pitch" axis="0 1 0" range="-60 45"/>
                <geom class="motor" size="0.042" mass="0.6"/>
                <body name="left_foot">
                  <joint name="left_ankle_roll" axis="1 0 0" range="-30 30"/>
                  <geom name="left_sole" type="box" pos="0.03 0 -0.05" size="0.12 0.05 0.02" mass="0.6" contype="1"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="right_hip" pos="0 -0.1 -0.07">
        <joint name="right_hip_yaw" axis="0 0 1" range="-45 45"/>
        <geom class="motor" size="0.055" mass="1.2"/>
        <body name="right_hip_link">
          <joint name="right_hip_roll" axis="1 0 0" range="-35 35"/>
          <geom class="motor" size="0.05" mass="1.2"/>
          <body name="right_thigh">
            <joint name="right_hip_pitch" axis="0 1 0" range="-120 40"/>
            <geom type="capsule" fromto="0 0 0 0 0 -0.38" size="0.05" mass="2.4"/>
            <body name="right_shin" pos="0 0 -0.38">
              <joint name="right_knee" axis="0 1 0" range="-10 140"/>
              <geom class="motor" size="0.058" mass="1.2"/>
              <geom type="capsule" fromto="0 0 0 0 0 -0.38" size="0.038" mass="1"/>
              <body name="right_ankle" pos="0 0 -0.38">
                <joint name="right_ankle_pitch" axis="0 1 0" range="-60 45"/>
                <geom class="motor" size="0.042" mass="0.6"/>
                <body name="right_foot">
                  <joint name="right_ankle_roll" axis="1 0 0" range="-30 30"/>
                  <geom name="right_sole" type="box" pos="0.03 0 -0.05" size="0.12 0.05 0.02" mass="0.6" contype="1"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
      <body name="waist" pos="0 0 0.09">
        <joint name="waist_yaw" axis="0 0 1" range="-90 90"/>
        <geom class="motor" size="0.07" mass="1.2"/>
        <body name="waist_link">
          <joint name="waist_roll" axis="1 0 0" range="-30 30"/>
          <geom class="motor" size="0.06" mass="1.2"/>
          <body name="chest">
            <joint name="waist_pitch" axis="0 1 0" range="-20 60"/>
            <geom type="box" pos="0 0 0.22" size="0.07 0.15 0.16" mass="6"/>
            <body name="left_shoulder" pos="0 0.21 0.33">
              <joint name="left_shoulder_pitch" axis="0 1 0" range="-180 60"/>
              <geom class="motor" size="0.055" mass="0.8"/>
              <body name="left_yoke">
                <joint name="left_shoulder_roll" axis="1 0 0" range="-20 150"/>
                <geom class="motor" size="0.045" mass="0.6"/>
                <body name="left_upper_arm">
                  <joint name="left_shoulder_yaw" axis="0 0 1" range="-90 90"/>
                  <geom type="capsule" fromto="0 0 0 0 0 -0.26" size="0.034" mass="0.7"/>
                  <body name="left_forearm" pos="0 0 -0.26">
                    <joint name="left_elbow" axis="0 1 0" range="-140 10"/>
                    <geom class="motor" size="0.042" mass="0.5"/>
                    <geom type="capsule" fromto="0 0 0 0 0 -0.22" size="0.027" mass="0.3"/>
                    <body name="left_wrist" pos="0 0 -0.23">
                      <joint name="left_wrist_yaw" axis="0 0 1" range="-90 90"/>
                      <geom class="motor" size="0.032" mass="0.2"/>
                      <body name="left_wrist_link">
                        <joint name="left_wrist_pitch" axis="0 1 0" range="-70 70"/>
                        <geom class="motor" size="0.028" mass="0.15"/>
                        <body name="left_hand">
                          <joint name="left_wrist_roll" axis="1 0 0" range="-70 70"/>
                          <geom type="box" pos="0 0 -0.07" size="0.035 0.014 0.045" mass="0.2"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="right_shoulder" pos="0 -0.21 0.33">
              <joint name="right_shoulder_pitch" axis="0 1 0" range="-180 60"/>
              <geom class="motor" size="0.055" mass="0.8"/>
              <body name="right_yoke">
                <joint name="right_shoulder_roll" axis="-1 0 0" range="-20 150"/>
                <geom class="motor" size="0.045" mass="0.6"/>
                <body name="right_upper_arm">
                  <joint name="right_shoulder_yaw" axis="0 0 1" range="-90 90"/>
                  <geom type="capsule" fromto="0 0 0 0 0 -0.26" size="0.034" mass="0.7"/>
                  <body name="right_forearm" pos="0 0 -0.26">
                    <joint name="right_elbow" axis="0 1 0" range="-140 10"/>
                    <geom class="motor" size="0.042" mass="0.5"/>
                    <geom type="capsule" fromto="0 0 0 0 0 -0.22" size="0.027" mass="0.3"/>
                    <body name="right_wrist" pos="0 0 -0.23">
                      <joint name="right_wrist_yaw" axis="0 0 1" range="-90 90"/>
                      <geom class="motor" size="0.032" mass="0.2"/>
                      <body name="right_wrist_link">
                        <joint name="right_wrist_pitch" axis="0 1 0" range="-70 70"/>
                        <geom class="motor" size="0.028" mass="0.15"/>
                        <body name="right_hand">
                          <joint name="right_wrist_roll" axis="1 0 0" range="-70 70"/>
                          <geom type="box" pos="0 0 -0.07" size="0.035 0.014 0.045" mass="0.2"/>
                        </body>
                      </body>
                    </body>
                  </body>
                </body>
              </body>
            </body>
            <body name="head" pos="0 0 0.42">
              <joint name="neck" axis="0 0 1" range="-90 90"/>
              <geom class="motor" size="0.04" mass="0.3"/>
              <geom type="ellipsoid" pos="0.01 0 0.11" size="0.085 0.075 0.095" mass="1"/>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
