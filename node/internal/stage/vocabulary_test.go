package stage

import (
	"slices"
	"strings"
	"testing"
)

func TestTheVocabularyHasEachKindOfName(t *testing.T) {
	v, err := Vocabulary()
	if err != nil {
		t.Fatal(err)
	}
	for _, scope := range []struct {
		names      []string
		has, lacks string
	}{
		{v.Globals.Names(), "NPL.this commonlib.Timer.Change LOG.std log msg ParaUI.Destroy ParaStore.Get ParaWorld:Watch ParaWorld.onjoin", "print string.rep self"},
		{v.Types.Names(), "object:WalkTo object.onfield object.id uiobject.text uiobject.onsubmit timer:cancel watch:cancel sound:Stop class.isa", "object. uiobject."},
		{v.Builtins.Names(), "patterns.portal", ""},
		{v.Behavior.Names(), "self:IsMaker self.name NPL.after ParaWorld:Time log", "NPL.activate ParaScene"},
	} {
		for _, name := range strings.Fields(scope.has) {
			if !slices.Contains(scope.names, name) {
				t.Errorf("%s is not among %v", name, scope.names)
			}
		}
		for _, name := range strings.Fields(scope.lacks) {
			if slices.Contains(scope.names, name) {
				t.Errorf("%s is there", name)
			}
		}
	}
	if word := v.Globals["string"]; !word.Lua || word.Members["rep"].Kind != "function" {
		t.Errorf("string is %v", word)
	}
	for name := range v.Types {
		if strings.Contains(name, " ") {
			t.Errorf("the %s has no name: give it one in Stage.extension", name)
		}
	}
}
