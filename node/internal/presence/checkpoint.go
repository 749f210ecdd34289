package presence

// Checkpoint puts a hosted group's records that have changed since the last call. A
// nil value deletes one.
func (m *Member) Checkpoint(put func(key string, value []byte)) {}

// SetGroups follows a release that has other hosted groups.
func (m *Member) SetGroups(groups []string) {}

// HandOver makes Close say that the group goes on, here or elsewhere, so that the
// others keep its objects and their places in the world.
func (m *Member) HandOver() {}
