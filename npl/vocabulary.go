package npl

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/vocabulary"
)

// Vocabulary is every name that scripts can use.
type Vocabulary = vocabulary.Vocabulary

// Extension is what a Vocabulary cannot read from the calls of Library, Object and ObjectType.
type Extension struct {
	Types []TypeFields
	// GuestGlobals are what is given to NewGuest.
	GuestGlobals []Field
}

// TypeFields names a metatable from ObjectType, and what its __index and __newindex serve.
type TypeFields struct {
	// Name is empty if only a global has the type.
	Name                       string
	Metatable                  *lua.LTable
	ReadOnly, Writable, Events []string
}

// ReadVocabulary makes a group, lets extend add to it, and reads what it then has.
func ReadVocabulary(extend func(*Group) (Extension, error)) (*Vocabulary, error) {
	g := NewGroup(context.Background(), Config{Namespace: &Namespace{Manifest: &Manifest{}}})
	defer g.Close()
	extension, err := extend(g)
	if err != nil {
		return nil, err
	}
	v := &Vocabulary{Types: vocabulary.Words{}, Builtins: vocabulary.Words{}}
	types := g.vm.Types()
	unnamed := maps.Clone(types)
	for _, t := range append(extension.Types, TypeFields{Name: "timer", Metatable: g.types.timer}, TypeFields{Name: "guest", Metatable: g.types.guest}) {
		word := types[t.Metatable]
		for kind, names := range map[vocabulary.Kind][]string{vocabulary.Value: t.ReadOnly, vocabulary.Field: t.Writable, vocabulary.Event: t.Events} {
			for _, name := range names {
				word.Members[name] = vocabulary.Word{Kind: kind}
			}
		}
		if delete(unnamed, t.Metatable); t.Name != "" {
			v.Types[t.Name] = word
		}
	}
	for _, word := range unnamed {
		v.Types["type with "+strings.Join(word.Members.Names(), ", ")] = word
	}
	v.Types["class"] = sandbox.Describe(g.types.class, nil)

	v.Globals = g.vm.Globals(types)
	v.Globals["msg"], v.Globals["input"] = vocabulary.Word{Kind: vocabulary.Value}, vocabulary.Word{Kind: vocabulary.Value}
	guest := &Guest{group: g, globals: extension.GuestGlobals, guest: guest{vm: sandbox.New(sandbox.Config{})}}
	defer guest.close()
	standard := guest.vm.Globals(nil)
	guest.furnish()
	v.Behavior = guest.vm.Globals(types)
	for name, word := range standard {
		word.Lua = true
		v.Globals[name], v.Behavior[name] = word, word
	}
	return v, g.readBuiltins(v.Builtins)
}

func (g *Group) readBuiltins(words vocabulary.Words) error {
	files, err := fs.ReadDir(builtinFiles, "builtin")
	for _, file := range files {
		if file.IsDir() { // the parts of the library of that name
			continue
		}
		n := g.neuronAt(builtins, file.Name())
		if n.state == unloaded && !g.load(n) {
			return fmt.Errorf("%s%s does not load", builtinPrefix, file.Name())
		}
		words[strings.TrimSuffix(file.Name(), ".lua")] = sandbox.Describe(n.export, nil)
	}
	return err
}
