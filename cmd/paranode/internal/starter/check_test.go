package starter

import (
	"testing"

	"paranode/node"
)

func TestCheckFindsNothingInATemplate(t *testing.T) {
	for _, template := range Templates() {
		dir := t.TempDir()
		if _, err := template.Write(dir); err != nil {
			t.Fatal(err)
		}
		if _, err := Equip(dir); err != nil {
			t.Fatal(err)
		}
		if findings, _, err := node.Check(t.Context(), dir); len(findings) > 0 || err != nil {
			t.Errorf("%s: %v, %v", template.Name, findings, err)
		}
	}
}
