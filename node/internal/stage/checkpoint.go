package stage

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// Checkpoint puts the scene's records that have changed since the last call. A nil
// value deletes one.
func (s *Stage) Checkpoint(put func(key string, value []byte)) {}

// Restore brings back the scene's records, before the group's.
func (s *Stage) Restore(saved iter.Seq2[string, []byte]) error { return nil }

// NameHandle is npl.Scene's.
func (s *Stage) NameHandle(handle *lua.LUserData) (string, bool) { return "", false }

// FindHandle is npl.Scene's.
func (s *Stage) FindHandle(name string) *lua.LUserData { return nil }
