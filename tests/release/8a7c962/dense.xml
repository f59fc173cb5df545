<ParameterList name="run">
  <Parameter name="matrix" type="string" value="a.mtx"/>
  <Parameter name="rhs" type="string" value="b.npy"/>
  <Parameter name="condition" type="bool" value="true"/>
</ParameterList>
