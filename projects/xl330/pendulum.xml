<!-- BAM's bench: a point mass of 0.49 kg at 0.1 m. Zero hangs down, but for a fitted 7 mrad. The shapes are assumed
     and only for looks. -->
<mujoco model="XL330 pendulum">
  <include file="../stage.xml"/>
  <compiler inertiafromgeom="false"/>
  <statistic center="0 0 0.17" extent="0.3"/>
  <visual>
    <global azimuth="108" elevation="-10"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <geom name="foot" type="box" pos="0 0.05 0.005" size="0.08 0.04 0.005" material="painted"/>
    <geom name="column" type="box" pos="0 0.04 0.1" size="0.012 0.012 0.1" material="painted"/>
    <geom name="servo" type="box" pos="0 0.015 0.172" size="0.01 0.013 0.017" material="anodised"/>
    <body name="link" pos="0 -0.005 0.18">
      <joint name="hinge" axis="0 1 0"/>
      <inertial pos="-0.0007 0 -0.1" mass="0.49" diaginertia="1e-6 1e-6 1e-6"/>
      <geom type="capsule" fromto="0 0 0 0 0 -0.1" size="0.005" material="aluminium"/>
      <geom type="cylinder" fromto="0 0.012 -0.1 0 -0.012 -0.1" size="0.028" material="anodised"/>
    </body>
  </worldbody>
</mujoco>
