package atlas

// Fold spells a name as all that the atlas takes for the same are spelt.
func Fold(name string) string { return fold(name) }
