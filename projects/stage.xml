<!-- The floor, light and materials of the examples. -->
<mujocoinclude>
  <visual>
    <global azimuth="140" elevation="-12"/>
    <headlight ambient="0.45 0.45 0.47" diffuse="0.4 0.4 0.4" specular="0.05 0.05 0.05"/>
    <rgba haze="0.86 0.89 0.92 1"/>
  </visual>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1="0.72 0.78 0.84" rgb2="1 1 1" width="32" height="192"/>
    <texture name="tiles" type="2d" builtin="checker" rgb1="0.78 0.80 0.83" rgb2="0.73 0.75 0.79" width="128" height="128"/>
    <material name="floor" texture="tiles" texrepeat="3 3" texuniform="true"/>
    <material name="aluminium" rgba="0.70 0.72 0.75 1" specular="0.6" shininess="0.6"/>
    <material name="painted" rgba="0.40 0.44 0.50 1" specular="0.3"/>
    <material name="anodised" rgba="0.13 0.14 0.16 1" specular="0.5" shininess="0.7"/>
    <material name="resin" rgba="0.93 0.91 0.86 1" specular="0.2"/>
  </asset>
  <worldbody>
    <light directional="true" pos="0.8 -1.2 2" dir="-0.3 0.4 -0.87" diffuse="0.55 0.55 0.53" specular="0.1 0.1 0.1"/>
    <geom name="floor" type="plane" size="0 0 0.5" material="floor" contype="0" conaffinity="1"/>
  </worldbody>
</mujocoinclude>
