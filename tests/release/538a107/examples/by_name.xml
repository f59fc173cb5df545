<ParameterList name="Solver">
  <Parameter name="Name" type="string" value="Lytikos LU"/>
  <ParameterList name="Settings">
    <Parameter name="Convergence Tolerance" type="double" value="1e-10"/>
    <Parameter name="Verbosity" type="int" value="0"/>
    <ParameterList name="Lytikos">
      <Parameter name="Block Size" type="int" value="32"/>
    </ParameterList>
  </ParameterList>
</ParameterList>
