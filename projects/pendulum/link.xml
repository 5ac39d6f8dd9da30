<!-- The paper's 1.7 kg link. Assumed: its inertia, and its centre of mass, which was chosen to match the first
     cell of the paper's Table 2. Zero hangs down. -->
<mujoco model="Pendulum with the link">
  <include file="rig.xml"/>
  <worldbody>
    <body name="link" pos="0 -0.05 0.42">
      <joint name="hinge" axis="0 1 0"/>
      <inertial pos="0 0 -0.13" mass="1.7" diaginertia="0.015 0.015 0.0075"/>
      <geom type="cylinder" fromto="0 0.018 0 0 0.01 0" size="0.04" material="aluminium"/>
      <geom type="cylinder" fromto="0 0.01 0 0 -0.02 0" size="0.045" material="resin"/>
      <geom type="box" pos="0 -0.005 -0.13" size="0.026 0.014 0.13" material="resin"/>
      <geom type="cylinder" fromto="0 0.01 -0.26 0 -0.02 -0.26" size="0.036" material="resin"/>
      <geom type="cylinder" fromto="0 -0.02 0 0 -0.023 0" size="0.012" material="anodised"/>
    </body>
  </worldbody>
</mujoco>
