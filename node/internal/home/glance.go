package home

// Glance reads the keys and the namespaces of a home without locking or changing it,
// which is safe since each file is replaced whole. It leaves out what it cannot read.
func Glance(dir string) ([]Key, []Namespace) {
	h := &Home{dir: dir}
	keys, _ := h.Keys()
	namespaces, _ := h.Namespaces()
	return keys, namespaces
}
