package analysis

import (
	"maps"
	"slices"

	"paranode/npl/internal/vocabulary"
)

// API is what must be known of the calls that scripts can make. A key of its maps
// is a function, "ParaAudio.Play", any object's method, ":PlaySound", or any
// object's field, ".font".
type API struct {
	*vocabulary.Vocabulary
	// Uses says which arguments name files. Events are not listed: each takes a Handler.
	Uses map[string][]Use
	// Returns names the type of the first result.
	Returns map[string]string
	// Immediate are the calls that are done with a function when they return.
	Immediate []string
	// AssetPath gives the file that an asset's path means in a neuron, or "" if that
	// is not in the namespace.
	AssetPath func(neuron, text string) (string, error)
	// WorldOf gives the namespace that a link to a world means, or "" for this one.
	WorldOf func(imports map[string]string, link string) (string, error)

	// methods, events and the fields that can be assigned are those of all types, in order.
	methods, events, fields []string
}

// Use is an argument that names a file.
type Use struct {
	// Arg counts from 1, after a method's object. It is 1 for a field's value.
	Arg int
	// Option, unless empty, is the field of the argument, or AnyOption for each.
	Option string
	As     Role
	// Message is the argument that is sent there, or 0 if the runtime makes the message.
	Message int
	// File, unless nil, picks the file's name out of the text, or gives "".
	File func(text string) string
}

// AnyOption is every field of a table.
const AnyOption = "*"

// Role is what is done with a file. It is also the kind of an Edge.
type Role string

// The roles.
const (
	Activate Role = "activate"
	Ask      Role = "ask"
	Call     Role = "call"
	Timer    Role = "timer"
	Handler  Role = "handler"
	// Tile is a Handler of the same group, whose address may have {i} and {j}.
	Tile     Role = "tile"
	Load     Role = "load"
	Guest    Role = "guest"
	Behavior Role = "behavior"
	Asset    Role = "asset"
	// Portal is a link to a world.
	Portal Role = "portal"
	// Mention is a string that names a neuron, on its way to a call that was not followed.
	Mention Role = "mention"
)

func (r Role) sends() bool {
	return r == Activate || r == Ask || r == Call || r == Timer || r == Handler || r == Tile
}

// raises says that a bad address is an error at once, which pcall catches.
func (r Role) raises() bool { return r != Activate && r != Ask && r != Call && r != Guest }

// Complete adds the calls of NPL and of Lua to those of a host.
func Complete(host API) *API {
	api := host
	api.Uses = map[string][]Use{
		"NPL.activate":      {{Arg: 1, As: Activate, Message: 2}},
		"NPL.ask":           {{Arg: 1, As: Ask, Message: 2}},
		"NPL.call":          {{Arg: 1, As: Call, Message: 2}},
		"NPL.after":         {{Arg: 2, As: Timer, Message: 3}},
		"NPL.every":         {{Arg: 2, As: Timer, Message: 3}},
		"NPL.SetTimer":      {{Arg: 3, As: Timer, Message: 4, File: timerFile}},
		"NPL.load":          {{Arg: 1, As: Load}},
		"NPL.guest":         {{Arg: 1, As: Guest}},
		"patterns.proxy":    {{Arg: 1, As: Ask}},
		"patterns.feedback": {{Arg: 1, As: Ask}},
		// Any other function of a built-in library may send anything anywhere.
		"patterns.agent": {}, "patterns.memory": {}, "patterns.sequence": {},
		"patterns.router": {{Arg: 2, Option: AnyOption, As: Ask}, {Arg: 3, As: Ask}},
	}
	maps.Copy(api.Uses, host.Uses)
	api.Returns = map[string]string{"NPL.after": "timer", "NPL.every": "timer", "NPL.guest": "guest"}
	maps.Copy(api.Returns, host.Returns)
	api.Immediate = append([]string{"table.sort", "table.foreach", "table.foreachi", "string.gsub", ":gsub"}, host.Immediate...)

	api.methods = slices.Collect(maps.Keys(api.Globals["string"].Members))
	api.events, api.fields = nil, nil
	for _, words := range []vocabulary.Words{api.Types, api.Behavior, api.Globals, api.Globals["commonlib"].Members} {
		for _, word := range words {
			for name, member := range word.Members {
				switch member.Kind {
				case vocabulary.Event:
					api.events = append(api.events, name)
				case vocabulary.Function:
					api.methods = append(api.methods, name)
				case vocabulary.Field:
					api.fields = append(api.fields, name)
				}
			}
		}
	}
	slices.Sort(api.methods)
	slices.Sort(api.events)
	slices.Sort(api.fields)
	return &api
}

func has(sorted []string, name string) bool {
	_, found := slices.BinarySearch(sorted, name)
	return found
}
