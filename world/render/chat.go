package render

// Chat is a conversation. The zero Chat shows nothing.
type Chat struct{}
