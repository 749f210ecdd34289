package vrml

import (
	"path"
	"strings"

	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/script"
)

// ToLua gives statements that leave a file's scene in the local "nodes", as
// ParaScene.CreateScene takes it, with its PROTOs and Inlines spelt out.
// The script is to find a reference in folder, as the path that found gives.
func ToLua(data []byte, open func(reference string) ([]byte, error), folder string, found func(reference string) string) (lua string, warnings []string, err error) {
	d, err := read(data, open, true)
	if err != nil {
		return "", nil, err
	}
	picture := func(n *graph.Node) string {
		if p := d.pictures[n.ID]; p != nil && p.File != "" {
			return path.Join(folder, found(p.File))
		}
		if missing := graph.Candidates(n.Strings("url")); len(missing) > 0 {
			return path.Join(folder, path.Base(strings.ReplaceAll(missing[0], `\`, "/")))
		}
		return ""
	}
	link := func(url string) string {
		if url == "" || url[0] == '#' || graph.Scheme(url) != "" {
			return url
		}
		return path.Join(folder, url)
	}
	return script.Write(d.graph, picture, link), d.scene.Warnings(), nil
}

// LuaString writes text as a Lua string on one line.
func LuaString(text string) string { return script.Quote(text) }

// LuaKey writes the name of a field of a Lua table.
func LuaKey(name string) string { return script.Key(name) }
