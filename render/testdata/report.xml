<pacemaker-result api-version="2.38" request="sim 'it\'s here'">
  <cluster_status>
    <nodes>
      <node name="n1" id="id-n1" online="true" standby="false" standby_onfail="false" maintenance="false" pending="false" unclean="false" health="green" feature_set="&lt;3.15.1" shutdown="false" expected_up="true" is_dc="false" resources_running="0" type="member"/>
      <node name="n2" id="id-n2" online="true" standby="false" standby_onfail="false" maintenance="false" pending="false" unclean="false" health="green" feature_set="&lt;3.15.1" shutdown="false" expected_up="true" is_dc="false" resources_running="0" type="member"/>
    </nodes>
    <resources>
      <resource id="db" resource_agent="ocf:pacemaker:Dummy" role="Started" active="true" orphaned="false" blocked="false" maintenance="false" managed="true" failed="false" failure_ignored="false" nodes_running_on="1" pending="Monitoring">
        <node name="n1" id="id-n1" cached="true"/>
      </resource>
      <resource id="backup" resource_agent="ocf:pacemaker:Dummy" role="Stopped" target_role="stopped" active="false" orphaned="false" blocked="false" maintenance="false" managed="true" failed="false" failure_ignored="false" nodes_running_on="0"/>
    </resources>
    <node_attributes>
      <node name="n1">
        <attribute name="pingd" value="100" expected="200"/>
        <attribute name="site" value="east"/>
      </node>
    </node_attributes>
    <node_history>
      <node name="n1">
        <resource_history id="db" orphan="false" migration-threshold="1000000" fail-count="1" last-failure="Fri Jan  2 00:00:00 1970"/>
      </node>
    </node_history>
    <failures>
      <failure op_key="db_monitor_10000" node="n1" exitstatus="Not running" exitreason="a&amp;lt;b" exitcode="7" call="4" status="Done" last-rc-change="1970-01-02 00:00:00Z" queued="0" exec="10" interval="10000" task="monitor"/>
    </failures>
  </cluster_status>
  <modifications quorum="1">
    <modify_node action="Failing" node="n1"/>
    <modify_ticket action="Standby" ticket="site"/>
    <inject_spec spec="junk"/>
    <inject_spec spec="db_start_0@n2=1"/>
    <inject_attr name="fail-count-db#start_0" value="INFINITY" node_path="/node_state" cib_node="id-n2"/>
  </modifications>
  <allocations_utilizations>
    <capacity node="n2" comment="Original">
      <cpu>2</cpu>
    </capacity>
    <node_weight function="pcmk__group_assign" node="n1" score="-INFINITY" id="db"/>
    <utilization resource="db" node="n2" function="pcmk__assign_resource">
      <cpu>1</cpu>
    </utilization>
    <promotion_score id="kv:1" score="5"/>
  </allocations_utilizations>
  <actions>
    <node_action task="Fence (reboot)" node="n1" reason="peer is no longer part of the cluster"/>
    <rsc_action action="move" resource="db" source="n1" dest="n2"/>
    <rsc_action action="start" resource="backup" node="n2" blocked="true"/>
    <rsc_action action="re-promote" resource="cached:0" role="Promoted" source="n2" reason="no quorum" blocked="true"/>
  </actions>
  <transition>
    <fencing_action target="n1" op="reboot"/>
    <pseudo_action task="db_stop_0"/>
    <rsc_action resource="db" op="monitor" node="n2" interval="10000"/>
    <inject_attr name="fail-count-db#start_0" value="INFINITY" node_path="/node_state" cib_node="id-n2"/>
  </transition>
  <revised_cluster_status>
    <nodes>
      <node name="n2" id="id-n2" online="true" standby="false" standby_onfail="false" maintenance="false" pending="false" unclean="false" health="green" feature_set="&lt;3.15.1" shutdown="false" expected_up="true" is_dc="false" resources_running="0" type="member"/>
    </nodes>
    <resources>
      <resource id="db" resource_agent="ocf:pacemaker:Dummy" role="Started" active="true" orphaned="false" blocked="false" maintenance="false" managed="true" failed="false" failure_ignored="false" nodes_running_on="1">
        <node name="n2" id="id-n2" cached="true"/>
      </resource>
    </resources>
  </revised_cluster_status>
  <status code="1" message="Error occurred">
    <errors>
      <error>a &amp; b</error>
    </errors>
  </status>
</pacemaker-result>
