<?xml version="1.0" encoding="UTF-8"?>
<BIF VERSION="0.3"  xmlns="http://www.cs.ubc.ca/labs/lci/fopi/ve/XMLBIFv0_3"
	xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
<NETWORK>
<NAME>Untitled</NAME>
<PROPERTY>detailed = </PROPERTY>
<!-- Variables -->
<VARIABLE TYPE="nature">
	<NAME>the lawn</NAME>
	<OUTCOME>T</OUTCOME>
	<OUTCOME>F</OUTCOME>
	<OBS></OBS>
	<PROPERTY>position = (7300.5, 5100.0)</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
	<NAME>rain</NAME>
	<OUTCOME>none</OUTCOME>
	<OUTCOME>light</OUTCOME>
	<OUTCOME><![CDATA[heavy & cold]]></OUTCOME>
</VARIABLE>
<VARIABLE TYPE="nature">
	<NAME>hose</NAME>
	<OUTCOME>T</OUTCOME>
	<OUTCOME>F</OUTCOME>
	<PROPERTY/>
</VARIABLE>
<DEFINITION>
	<FOR>the lawn</FOR>
	<GIVEN>rain</GIVEN>
	<GIVEN>hose</GIVEN>
	<TABLE> 1.0 0.0 0.2 0.8 <!-- none --> 0.4 0.6 0.1 0.9 <!-- light -->0.05 0.95 1.0E-5 0.99999</TABLE>
</DEFINITION>
<DEFINITION>
	<FOR>rain</FOR>
	<TABLE>0.5 0.3 0.2</TABLE>
</DEFINITION>
<DEFINITION>
	<FOR>hose</FOR>
	<TABLE> 0.75 0.25</TABLE>
</DEFINITION>
</NETWORK>
</BIF>
