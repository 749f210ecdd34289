package vrml

import (
	"path"
	"slices"
	"strings"

	"paranode/assets/vrml/internal/graph"
	"paranode/assets/vrml/internal/paint"
	"paranode/assets/vrml/internal/script"
)

// ErrTooLong is ToLua's error for statements that would be over its limit.
var ErrTooLong = script.ErrTooLong

// ToLua gives at most limit bytes of statements that leave a file's scene in the local
// "nodes", as ParaScene.CreateScene takes it, with its PROTOs and Inlines spelt out.
// The script is to find a reference in folder, as the path that found gives.
func ToLua(data []byte, open func(reference string) ([]byte, error), folder string, found func(reference string) string, limit int) (lua string, warnings []string, err error) {
	d, err := read(data, open, true)
	if err != nil {
		return "", nil, err
	}
	stored := map[*paint.Picture]string{}
	for _, n := range d.graph.Nodes {
		urls := n.Strings("url")
		switch p := d.pictures[n.ID]; {
		case n.Is("Anchor"):
			urls = slices.Clone(urls)
			for i, url := range urls {
				if url != "" && url[0] != '#' && graph.Scheme(url) == "" {
					urls[i] = path.Join(folder, url)
				}
			}
		case !n.Is("ImageTexture") || p == nil:
			continue
		case p.Embedded:
			urls = urls[:1]
		case p.File != "":
			if stored[p] == "" {
				stored[p] = path.Join(folder, found(p.File))
			}
			urls = []string{stored[p]}
		default: // it will show once it is put beside the file
			missing := append(graph.Candidates(urls), "missing")[0]
			urls = []string{path.Join(folder, path.Base(strings.ReplaceAll(missing, `\`, "/")))}
		}
		n.Set(n.Type.Field("url"), graph.Value{Strings: urls})
	}
	lua, err = script.Write(d.graph, limit)
	return lua, d.scene.Warnings(), err
}

// LuaString writes text as a Lua string on one line.
func LuaString(text string) string { return script.Quote(text) }

// LuaKey writes the name of a field of a Lua table.
func LuaKey(name string) string { return script.Key(name) }
