<?xml version="1.0"?>
<System name="System">
  <Parameters>
    <Parameter id="0" name="Target" type="1">
      <values>
        <value>local disk</value>
        <value>network share</value>
        <value>object store</value>
        <value>tape</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="1" name="Mode" type="1">
      <values>
        <value>full</value>
        <value>incremental</value>
        <value>differential</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="2" name="Compression" type="1">
      <values>
        <value>none</value>
        <value>fast</value>
        <value>best</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="3" name="Encrypted" type="2">
      <values>
        <value>true</value>
        <value>false</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="4" name="Verified" type="2">
      <values>
        <value>true</value>
        <value>false</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="5" name="Streams" type="0">
      <values>
        <value>1</value>
        <value>2</value>
        <value>4</value>
        <value>8</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="6" name="BufferMB" type="0">
      <values>
        <value>16</value>
        <value>64</value>
        <value>256</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="7" name="KeepDays" type="0">
      <values>
        <value>7</value>
        <value>30</value>
        <value>365</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
    <Parameter id="8" name="FullEveryDays" type="0">
      <values>
        <value>1</value>
        <value>7</value>
        <value>30</value>
      </values>
      <basechoices />
      <invalidValues />
    </Parameter>
  </Parameters>
  <OutputParameters />
  <Relations>
    <Relation Strength="2" Default="true">
      <Parameter name="Target">
        <value>local disk</value>
        <value>network share</value>
        <value>object store</value>
        <value>tape</value>
      </Parameter>
      <Parameter name="Mode">
        <value>full</value>
        <value>incremental</value>
        <value>differential</value>
      </Parameter>
      <Parameter name="Compression">
        <value>none</value>
        <value>fast</value>
        <value>best</value>
      </Parameter>
      <Parameter name="Encrypted">
        <value>true</value>
        <value>false</value>
      </Parameter>
      <Parameter name="Verified">
        <value>true</value>
        <value>false</value>
      </Parameter>
      <Parameter name="Streams">
        <value>1</value>
        <value>2</value>
        <value>4</value>
        <value>8</value>
      </Parameter>
      <Parameter name="BufferMB">
        <value>16</value>
        <value>64</value>
        <value>256</value>
      </Parameter>
      <Parameter name="KeepDays">
        <value>7</value>
        <value>30</value>
        <value>365</value>
      </Parameter>
      <Parameter name="FullEveryDays">
        <value>1</value>
        <value>7</value>
        <value>30</value>
      </Parameter>
    </Relation>
    <Relation Strength="3" Default="false">
      <Parameter name="Target">
        <value>local disk</value>
        <value>network share</value>
        <value>object store</value>
        <value>tape</value>
      </Parameter>
      <Parameter name="Compression">
        <value>none</value>
        <value>fast</value>
        <value>best</value>
      </Parameter>
      <Parameter name="Encrypted">
        <value>true</value>
        <value>false</value>
      </Parameter>
      <Parameter name="Streams">
        <value>1</value>
        <value>2</value>
        <value>4</value>
        <value>8</value>
      </Parameter>
    </Relation>
  </Relations>
  <Constraints>
    <Constraint text="Target = &quot;tape&quot; => (Streams = 1 &amp;&amp; Mode != &quot;incremental&quot;)">
      <Parameters>
        <Parameter name="Target" />
        <Parameter name="Mode" />
        <Parameter name="Streams" />
      </Parameters>
    </Constraint>
    <Constraint text="Target = &quot;object store&quot; => Encrypted = true">
      <Parameters>
        <Parameter name="Target" />
        <Parameter name="Encrypted" />
      </Parameters>
    </Constraint>
    <Constraint text="Streams * BufferMB &lt;= 512">
      <Parameters>
        <Parameter name="Streams" />
        <Parameter name="BufferMB" />
      </Parameters>
    </Constraint>
    <Constraint text="FullEveryDays &lt; KeepDays">
      <Parameters>
        <Parameter name="KeepDays" />
        <Parameter name="FullEveryDays" />
      </Parameters>
    </Constraint>
  </Constraints>
  <Testset doi="2">
    <Testcase TCNo="0">
      <Value>1</Value>
      <Value>tape</Value>
      <Value>full</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>1</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
    </Testcase>
    <Testcase TCNo="1">
      <Value>2</Value>
      <Value>network share</Value>
      <Value>incremental</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
      <Value>*</Value>
    </Testcase>
  </Testset>
  <Header>
    <Value />
    <Value>Target</Value>
    <Value>Mode</Value>
    <Value>Compression</Value>
    <Value>Encrypted</Value>
    <Value>Verified</Value>
    <Value>Streams</Value>
    <Value>BufferMB</Value>
    <Value>KeepDays</Value>
    <Value>FullEveryDays</Value>
  </Header>
</System>
