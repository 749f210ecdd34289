package stage

import "paranode/npl"

// Reload switches the group to another release of its namespace. If that fails, the
// old one runs on.
func (s *Stage) Reload(ns *npl.Namespace) error { return s.group.Reload(ns) }

// BeginReload is npl.Scene's.
func (s *Stage) BeginReload(renamed map[string]string) {}

// EndReload is npl.Scene's.
func (s *Stage) EndReload() {}
