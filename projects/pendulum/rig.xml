<!-- What link.xml and flange.xml share. It is all for looks: nothing collides, and the support is rigid. -->
<mujocoinclude>
  <include file="../stage.xml"/>
  <compiler inertiafromgeom="false"/>
  <statistic center="0 0 0.37" extent="0.66"/>
  <visual>
    <global azimuth="112" elevation="-12"/>
  </visual>
  <default>
    <geom contype="0" conaffinity="0"/>
  </default>
  <worldbody>
    <geom name="foot" type="box" pos="0 0.09 0.012" size="0.16 0.12 0.012" material="painted"/>
    <geom name="column" type="box" pos="0 0.075 0.2" size="0.035 0.025 0.18" material="painted"/>
    <geom name="support" type="box" pos="0 0.066 0.42" size="0.07 0.034 0.07" material="painted"/>
    <geom name="actuator" type="cylinder" fromto="0 0.032 0.42 0 -0.032 0.42" size="0.0569" material="anodised"/>
  </worldbody>
</mujocoinclude>
