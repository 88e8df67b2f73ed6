"""Which processors get a wavefront that is sized for L2, on made-up machines."""

import pytest
from programs import small_deck

SETS = 'cpuset="0x1" complete_cpuset="0x1" nodeset="0x1" complete_nodeset="0x1"'
MACHINE = """<?xml version="1.0" encoding="UTF-8"?>
<topology version="2.0">
<object type="Machine" os_index="0" {sets}>
<object type="NUMANode" os_index="0" {sets}/>
<object type="Package" os_index="0" {sets}>
<info name="CPUModel" value="{name}"/>
<object type="L3Cache" {sets} cache_size="33554432" depth="3" cache_type="0">
<object type="L2Cache" {sets} cache_size="{l2}" depth="2" cache_type="0">
<object type="Core" os_index="0" {sets}>
<object type="PU" os_index="0" {sets}/>
</object></object></object></object></object>
</topology>
"""


@pytest.mark.parametrize(
    ("name", "l2_kib", "order", "in_l2"),
    [
        ("Intel Xeon", 256, 4, False),
        ("Intel Xeon", 1024, 4, True),
        ("Intel Xeon", 1024, 10, False),
        ("Intel Xeon", 2048, 10, True),
        ("AMD EPYC", 1024, 4, False),
        ("Neoverse", 2048, 4, True),
    ],
)
def test_blocks_are_deep_where_they_are_sized_for_l2(
    name, l2_kib, order, in_l2, iwave, monkeypatch, tmp_path
):
    machine = tmp_path / "machine.xml"
    machine.write_text(MACHINE.format(sets=SETS, name=name, l2=l2_kib * 1024))
    monkeypatch.setenv("HWLOC_XMLFILE", str(machine))
    run = iwave(small_deck(), "--variant=wavefront", f"--set=scheme.order={order}")
    assert (run.record["deck"]["tiles"]["planes"] == 8) == in_l2
