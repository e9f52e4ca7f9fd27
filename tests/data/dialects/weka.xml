<?xml version="1.0"?>
<!-- DTD for the XMLBIF 0.3 format -->
<!DOCTYPE BIF [
	<!ELEMENT BIF ( NETWORK )*>
	      <!ATTLIST BIF VERSION CDATA #REQUIRED>
	<!ELEMENT NETWORK ( NAME, ( PROPERTY | VARIABLE | DEFINITION )* )>
	<!ELEMENT NAME (#PCDATA)>
	<!ELEMENT VARIABLE ( NAME, ( OUTCOME |  PROPERTY )* ) >
	      <!ATTLIST VARIABLE TYPE (nature|decision|utility) "nature">
]>


<BIF VERSION="0.3">
<NETWORK>
<NAME>lawn-weka.filters.supervised.attribute.Discretize-Rfirst-last</NAME>
<VARIABLE TYPE="nature">
<NAME>lawn</NAME>
<OUTCOME>dry</OUTCOME>
<OUTCOME>wet</OUTCOME>
<PROPERTY>position = (10,10)</PROPERTY>
</VARIABLE>
<VARIABLE TYPE="nature">
<NAME>rain</NAME>
<OUTCOME>&apos;(-inf-0.1]&apos;</OUTCOME>
<OUTCOME>&apos;(0.1-5]&apos;</OUTCOME>
<OUTCOME>&apos;(5-inf)&apos;</OUTCOME>
</VARIABLE>
<VARIABLE TYPE="nature">
<NAME>hose</NAME>
<OUTCOME>&lt;1</OUTCOME>
<OUTCOME>&gt;=1</OUTCOME>
</VARIABLE>
<DEFINITION>
<FOR>lawn</FOR>
<GIVEN>rain</GIVEN>
<GIVEN>hose</GIVEN>
<TABLE>
1.0 0.0 
0.2 0.8 
0.4 0.6 
0.1 0.9 
0.05 0.95 
1.0E-5 0.99999 
</TABLE>
</DEFINITION>
<DEFINITION>
<FOR>rain</FOR>
<TABLE>
0.5 0.3 0.2 
</TABLE>
</DEFINITION>
<DEFINITION>
<FOR>hose</FOR>
<TABLE>
0.75 0.25 
</TABLE>
</DEFINITION>
</NETWORK>
</BIF>
