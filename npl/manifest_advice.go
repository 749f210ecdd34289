package npl

import (
	"bytes"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"paranode/npl/internal/address"
	"paranode/npl/internal/spell"
)

// maxWrongLines bounds how often a manifest is decoded again to find its next mistake.
const maxWrongLines = 20

// decode gives the mistakes that stop the decoder, and says whether it got past them. It
// does so by leaving each wrong line out.
func (m *Manifest) decode(data []byte) (text manifestText, faults []error, whole bool) {
	for previous := 0; len(faults) < maxWrongLines; {
		text = manifestText{}
		var unknown *toml.StrictMissingError
		var malformed *toml.DecodeError
		switch err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(&text); {
		case text.Format > manifestFormat:
			return text, []error{m.fault("format", "format %d is newer than this version reads (%d): upgrade paranode", text.Format, manifestFormat)}, false
		case errors.As(err, &unknown):
			for _, key := range unknown.Errors {
				line, _ := key.Position()
				m.unknown = append(m.unknown, manifestFault(line, "unknown key %q: %s", strings.Join(key.Key(), "."), adviseKey(key.Key())))
			}
		case errors.As(err, &malformed):
			line, _ := malformed.Position()
			lines := bytes.Split(data, []byte("\n"))
			// After a value of several lines has lost its first, the rest would each be blamed.
			assigns := line > previous && line <= len(lines) && bytes.Contains(lines[line-1], []byte("="))
			if m.bareFate(data, line) {
				faults = append(faults, manifestFault(line, `a line of state needs quotes on both sides, as in "server/old.npl" = "drop"`))
			} else if assigns || previous == 0 {
				faults = append(faults, manifestFault(line, "%s", explainTOML(malformed, data)))
			}
			if !assigns {
				return text, faults, false
			}
			lines[line-1], previous = nil, line
			data, m.partial = bytes.Join(lines, []byte("\n")), true
			maps.Copy(m.lines, findKeyLines(data))
			continue
		case err != nil:
			return text, append(faults, manifestFault(1, "%s", strings.TrimPrefix(err.Error(), "toml: "))), false
		}
		return text, faults, true
	}
	return text, faults, false
}

func keysOf[T any]() (keys []string) {
	for field := range reflect.TypeFor[T]().Fields() {
		keys = append(keys, field.Tag.Get("toml"))
	}
	return keys
}

func adviseKey(key []string) string {
	top, inGroup := keysOf[manifestText](), keysOf[groupText]()
	name, here, where := key[0], top, "the keys are "
	if name == "groups" && len(key) > 2 {
		name, here, where = key[2], inGroup, "the keys of a group are "
	}
	switch meant := spell.Nearest(name, here); {
	case slices.Contains(top, name):
		return "it belongs above the first [table]: move it up"
	case meant != "":
		return `did you mean "` + meant + `"?`
	case slices.Contains(inGroup, name):
		return "it belongs under a line such as [groups.server]"
	}
	return where + strings.Join(here, ", ")
}

// adviseScript ends a message about a neuron that is not among paths.
func adviseScript(typed string, paths []string) string {
	scripts := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !address.IsScript(path) })
	if meant := spell.NearestPath(typed, scripts); meant != "" {
		return `did you mean "` + meant + `"?`
	}
	return "create it or correct the name"
}
