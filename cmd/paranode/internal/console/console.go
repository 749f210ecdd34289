// Package console is the web page that shows a node's neurons, and opens it in a
// browser. The page is plain ES modules, served as they are written. It knows the node
// only through the control API, and package node decides who may see it.
package console

import (
	"embed"
	"io/fs"
)

//go:embed page
var embedded embed.FS

// Page is for node.Config.ConsolePage.
func Page() fs.FS {
	page, _ := fs.Sub(embedded, "page") // fails only for a malformed name
	return page
}
