<!-- The EMPS benchmark's axis. The carriage's mass is the published one, with the rotor's and the screw's share. The
     shapes are assumed and only for looks. -->
<mujoco model="EMPS">
  <include file="../stage.xml"/>
  <compiler inertiafromgeom="false"/>
  <statistic center="0.1 0 0.08" extent="0.6"/>
  <visual>
    <global azimuth="110" elevation="-20"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <geom name="bed" type="box" pos="0.1 0 0.02" size="0.34 0.08 0.02" material="painted"/>
    <geom name="motor" type="cylinder" fromto="-0.23 0 0.08 -0.11 0 0.08" size="0.038" material="anodised"/>
    <geom name="screw" type="cylinder" fromto="-0.11 0 0.08 0.4 0 0.08" size="0.008" material="aluminium"/>
    <geom name="bearing" type="box" pos="0.41 0 0.07" size="0.012 0.04 0.03" material="painted"/>
    <body name="carriage" pos="0 0 0.08">
      <joint name="slide" type="slide" axis="1 0 0"/>
      <inertial pos="0 0 0" mass="95.11" diaginertia="0.1 0.1 0.1"/>
      <geom type="box" size="0.05 0.07 0.035" material="aluminium"/>
    </body>
  </worldbody>
</mujoco>
