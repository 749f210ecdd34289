package home

import "path/filepath"

// State is the folder of a hosted group's ledger.
func (h *Home) State(namespace, group string) string {
	return filepath.Join(h.dir, groupsDir, fileName(namespace), fileName(group))
}
