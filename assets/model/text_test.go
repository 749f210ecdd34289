package model

import (
	"strings"
	"testing"
	"unsafe"
)

func TestNamesAreCutCopiedAndWeighed(t *testing.T) {
	long := strings.Repeat("語", 1000)
	m := &Model{Rig: &Rig{Nodes: []Node{{Parent: -1}}, Clips: []Clip{{}}}}
	bare := m.Bytes()
	m.Rig.Nodes[0].Name, m.Rig.Clips[0].Name, m.Warnings = long, long[:3], []string{"four"}
	if err := m.Finish(); err != nil {
		t.Fatal(err)
	}
	if got := m.Rig.Nodes[0].Name; got != long[:255] || unsafe.StringData(m.Rig.Clips[0].Name) == unsafe.StringData(long) {
		t.Errorf("a name has %d bytes, or still shares its file's", len(got))
	}
	if got, want := m.Bytes()-bare, 255+3+4+int(unsafe.Sizeof("")); got != want {
		t.Errorf("the texts weigh %d, want %d", got, want)
	}
}
