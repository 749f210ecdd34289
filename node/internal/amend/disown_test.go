package amend

import (
	"strings"
	"testing"
)

func TestACopyGetsANameAndLosesItsPeersButNoComment(t *testing.T) {
	peers := strings.NewReplacer("A!", `"`+nodeA+`"`, "B!", `"`+nodeB+`"`)
	for text, want := range map[string]string{
		"":                                       "name = \"mine\"\n",
		"# about\nname = \"theirs\" # why\n":     "# about\nname = \"mine\" # why\n",
		"name = \"x\"\ngateways = [A!]\n# end\n": "name = \"mine\"\n# end\n",
		"gateways = [A!]\nname = \"x\"\n":        "gateways = []\nname = \"mine\"\n",
		"[groups.s]\nfiles = [\"s/**\"]\n# who\nhosts = [A!]\ndurable = true\n":                             "name = \"mine\"\n[groups.s]\nfiles = [\"s/**\"]\n# who\ndurable = true\n",
		"[groups.s]\nfiles = [\"s/**\"]\nplace = \"roaming\"\nhosts = [A!, B!] # ours\n":                    "name = \"mine\"\n[groups.s]\nfiles = [\"s/**\"]\nplace = \"roaming\"\nhosts = [] # ours\n",
		"groups = {s = {hosts = [A!], files = [\"s/**\"]}, t = {files = [\"x.npl\"], hosts = [B!]}}\n":      "name = \"mine\"\ngroups = {s = {hosts = [], files = [\"s/**\"]}, t = {files = [\"x.npl\"]}}\n",
		"[groups.s]\nfiles = [\"s/**\"]\nplace = \"roaming\"\nhosts = [\n  # at home\n  A!,\n  \"*\",\n]\n": "name = \"mine\"\n[groups.s]\nfiles = [\"s/**\"]\nplace = \"roaming\"\nhosts = [\n  # at home\n]\n",
	} {
		for i, saved := range savings {
			if text == "" && i > 0 {
				break
			}
			got := edited(t, saved(peers.Replace(text)), func(m *Manifest) error {
				if err := m.Rename("mine"); err != nil {
					return err
				}
				_, err := m.Disown()
				return err
			})
			if got != saved(want) {
				t.Errorf("%q became %q, want %q", saved(text), got, saved(want))
			}
		}
	}
}
