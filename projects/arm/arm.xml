<!-- A humanoid's arm with three joints at the shoulder and one at the elbow, as in the paper's second case study.
     Every length and mass is assumed. Nothing collides. Zero hangs down. -->
<mujoco model="Four-joint arm">
  <include file="../stage.xml"/>
  <compiler angle="degree"/>
  <statistic center="0.1 -0.1 0.75" extent="0.95"/>
  <default>
    <geom contype="0" conaffinity="0" material="resin"/>
  </default>
  <worldbody>
    <geom type="box" pos="0 0.16 0.015" size="0.2 0.16 0.015" material="painted"/>
    <geom type="box" pos="0 0.16 0.52" size="0.04 0.04 0.52" material="painted"/>
    <geom type="cylinder" fromto="0 0.12 1 0 0.055 1" size="0.057" material="anodised"/>
    <body name="shoulder" pos="0 0 1">
      <joint name="shoulder_pitch" axis="0 -1 0" range="-90 180"/>
      <geom type="cylinder" fromto="-0.035 0 0 0.035 0 0" size="0.055" mass="1.25" material="anodised"/>
      <body name="yoke">
        <joint name="shoulder_roll" axis="-1 0 0" range="-20 150"/>
        <geom type="cylinder" fromto="0 0 -0.06 0 0 -0.12" size="0.045" mass="0.9" material="anodised"/>
        <body name="upper_arm" pos="0 0 -0.12">
          <joint name="shoulder_yaw" axis="0 0 1" range="-120 120"/>
          <geom type="capsule" fromto="0 0 0 0 0 -0.16" size="0.028" mass="0.35"/>
          <geom type="cylinder" fromto="0 -0.03 -0.18 0 0.03 -0.18" size="0.045" mass="0.9" material="anodised"/>
          <body name="forearm" pos="0 0 -0.18">
            <joint name="elbow" axis="0 -1 0" range="-20 150"/>
            <geom type="capsule" fromto="0 0 0 0 0 -0.25" size="0.022" mass="0.35"/>
            <geom type="sphere" pos="0 0 -0.27" size="0.038" mass="0.4" material="aluminium"/>
            <site name="hand" pos="0 0 -0.31" size="0.004" rgba="0.13 0.14 0.16 1"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
</mujoco>
