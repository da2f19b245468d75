<transition_graph cluster-delay="60s">
  <synapse id="0" priority="1000000">
    <action_set>
      <rsc_op id="5" shutdown-lock="99">
        <primitive id="db"/>
        <attributes command="a&lt;b &amp; &quot;c&quot;&#x0A;">
          <param name="1st" value="x"/>
        </attributes>
      </rsc_op>
    </action_set>
    <inputs>
      <trigger>
        <crm_event id="1"/>
      </trigger>
      <trigger>
        <pseudo_event id="3"/>
      </trigger>
      <trigger>
        <pseudo_event id="4"/>
      </trigger>
    </inputs>
  </synapse>
  <synapse id="1">
    <action_set>
      <pseudo_event id="3">
        <attributes/>
        <maintenance>
          <node id="r1" node_in_maintenance="1"/>
        </maintenance>
      </pseudo_event>
    </action_set>
    <inputs>
      <trigger>
        <crm_event id="1"/>
      </trigger>
    </inputs>
  </synapse>
  <synapse id="2">
    <action_set>
      <crm_event id="1">
        <attributes/>
        <downed>
          <node id="id-n1"/>
        </downed>
      </crm_event>
    </action_set>
    <inputs/>
  </synapse>
</transition_graph>
