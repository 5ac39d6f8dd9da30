<?xml version="1.0"?>
<!-- A six-joint arm with a spherical wrist and 0.87 m of reach. It is no real robot: every length and mass is
     assumed, and each link has the inertia of a solid cylinder. Zero points straight up. -->
<robot name="six_joint_arm">
  <material name="shell"><color rgba="0.93 0.91 0.86 1"/></material>
  <material name="drive"><color rgba="0.2 0.22 0.26 1"/></material>

  <link name="base">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="6"/>
      <inertia ixx="0.0193" iyy="0.0193" izz="0.0243" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.09" length="0.12"/></geometry><material name="drive"/></visual>
    <collision><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.09" length="0.12"/></geometry></collision>
  </link>

  <link name="turret">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="5"/>
      <inertia ixx="0.0121" iyy="0.0121" izz="0.0123" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.07" length="0.12"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.07" length="0.12"/></geometry></collision>
  </link>

  <link name="upper_arm">
    <inertial>
      <origin xyz="0 0 0.2"/>
      <mass value="6"/>
      <inertia ixx="0.083" iyy="0.083" izz="0.00608" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.2"/><geometry><cylinder radius="0.045" length="0.4"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.075" length="0.17"/></geometry><material name="drive"/></visual>
    <collision><origin xyz="0 0 0.2"/><geometry><cylinder radius="0.045" length="0.4"/></geometry></collision>
  </link>

  <link name="elbow_housing">
    <inertial>
      <origin xyz="0 0 0.06"/>
      <mass value="2.5"/>
      <inertia ixx="0.004" iyy="0.004" izz="0.002" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.04" length="0.12"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.06" length="0.13"/></geometry><material name="drive"/></visual>
    <collision><origin xyz="0 0 0.06"/><geometry><cylinder radius="0.04" length="0.12"/></geometry></collision>
  </link>

  <link name="forearm">
    <inertial>
      <origin xyz="0 0 0.13"/>
      <mass value="2"/>
      <inertia ixx="0.0118" iyy="0.0118" izz="0.00116" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.13"/><geometry><cylinder radius="0.034" length="0.26"/></geometry><material name="shell"/></visual>
    <collision><origin xyz="0 0 0.13"/><geometry><cylinder radius="0.034" length="0.26"/></geometry></collision>
  </link>

  <link name="wrist">
    <inertial>
      <origin xyz="0 0 0.035"/>
      <mass value="1"/>
      <inertia ixx="0.000633" iyy="0.000633" izz="0.00045" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.035"/><geometry><cylinder radius="0.03" length="0.07"/></geometry><material name="shell"/></visual>
    <visual><origin xyz="0 0 0" rpy="1.5707963 0 0"/><geometry><cylinder radius="0.045" length="0.1"/></geometry><material name="drive"/></visual>
    <collision><origin xyz="0 0 0.035"/><geometry><cylinder radius="0.03" length="0.07"/></geometry></collision>
  </link>

  <link name="flange">
    <inertial>
      <origin xyz="0 0 0.01"/>
      <mass value="0.3"/>
      <inertia ixx="0.000107" iyy="0.000107" izz="0.000194" ixy="0" ixz="0" iyz="0"/>
    </inertial>
    <visual><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.036" length="0.02"/></geometry><material name="drive"/></visual>
    <collision><origin xyz="0 0 0.01"/><geometry><cylinder radius="0.036" length="0.02"/></geometry></collision>
  </link>

  <link name="tool"/>

  <joint name="waist" type="revolute">
    <parent link="base"/><child link="turret"/>
    <origin xyz="0 0 0.12"/><axis xyz="0 0 1"/><limit lower="-2.96" upper="2.96"/>
  </joint>

  <joint name="shoulder" type="revolute">
    <parent link="turret"/><child link="upper_arm"/>
    <origin xyz="0 0 0.14"/><axis xyz="0 1 0"/><limit lower="-2.09" upper="2.09"/>
  </joint>

  <joint name="elbow" type="revolute">
    <parent link="upper_arm"/><child link="elbow_housing"/>
    <origin xyz="0 0 0.4"/><axis xyz="0 1 0"/><limit lower="-2.53" upper="2.53"/>
  </joint>

  <joint name="forearm_roll" type="revolute">
    <parent link="elbow_housing"/><child link="forearm"/>
    <origin xyz="0 0 0.12"/><axis xyz="0 0 1"/><limit lower="-3.14" upper="3.14"/>
  </joint>

  <joint name="wrist_pitch" type="revolute">
    <parent link="forearm"/><child link="wrist"/>
    <origin xyz="0 0 0.26"/><axis xyz="0 1 0"/><limit lower="-2.09" upper="2.09"/>
  </joint>

  <joint name="wrist_roll" type="revolute">
    <parent link="wrist"/><child link="flange"/>
    <origin xyz="0 0 0.07"/><axis xyz="0 0 1"/><limit lower="-6.28" upper="6.28"/>
  </joint>

  <joint name="tool_mount" type="fixed">
    <parent link="flange"/><child link="tool"/>
    <origin xyz="0 0 0.02"/>
  </joint>
</robot>
