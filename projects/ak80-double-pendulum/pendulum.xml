<!-- DFKI's double pendulum, with its published masses and inertias. The inertias about x and z
     have no effect, and are assumed, as are the shapes. Zero hangs down. -->
<mujoco model="AK80-6 double pendulum">
  <include file="../stage.xml"/>
  <compiler inertiafromgeom="false"/>
  <statistic center="0 0 0.66" extent="1.08"/>
  <visual>
    <global azimuth="108" elevation="-10"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <geom name="foot" type="box" pos="0 0.14 0.02" size="0.3 0.1 0.02" material="painted"/>
    <geom name="column" type="box" pos="0 0.075 0.37" size="0.025 0.025 0.35" material="painted"/>
    <geom name="actuator" type="cylinder" fromto="0 0.05 0.66 0 0 0.66" size="0.049" material="anodised"/>
    <body name="upper" pos="0 -0.01 0.66">
      <joint name="shoulder" axis="0 1 0"/>
      <inertial pos="0 0 -0.3" mass="0.5594" diaginertia="0.02 0.003127 0.02"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.3" size="0.011" material="aluminium"/>
      <geom type="cylinder" fromto="0 0.01 -0.3 0 -0.03 -0.3" size="0.049" material="anodised"/>
      <body name="lower" pos="0 -0.045 -0.3">
        <joint name="elbow" axis="0 1 0"/>
        <inertial pos="0 0 -0.18378" mass="0.6043" diaginertia="0.02 0.003513 0.02"/>
        <geom type="capsule" fromto="0 0 0 0 0 -0.2" size="0.011" material="aluminium"/>
        <geom type="cylinder" fromto="0 0.014 -0.2 0 -0.014 -0.2" size="0.04" material="anodised"/>
      </body>
    </body>
  </worldbody>
</mujoco>
