<!-- The bare output flange. Its mass and inertia are assumed. The pointer shows its angle. -->
<mujoco model="Pendulum without the link">
  <include file="rig.xml"/>
  <worldbody>
    <body name="flange" pos="0 -0.04 0.42">
      <joint name="hinge" axis="0 1 0"/>
      <inertial pos="0 0 0" mass="0.1" diaginertia="0.001 0.002 0.001"/>
      <geom type="cylinder" fromto="0 0.008 0 0 -0.004 0" size="0.04" material="aluminium"/>
      <geom type="box" pos="0 -0.005 -0.04" size="0.004 0.002 0.04" material="resin"/>
    </body>
  </worldbody>
</mujoco>
