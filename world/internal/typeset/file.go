package typeset

// File is what the font was parsed from. It must not be changed.
func (f *Font) File() []byte { return f.file.data }
