package node_test

import "testing"

func TestAHostRefusesTheMailOfANodeThatItHasBanned(t *testing.T) {
	m := newMesh(t)
	host, rude, polite := m.add(), m.add(), m.add()
	desk := "para://" + host.publish(folder(t, `
-- server/desk.npl --
NPL.this(function()
  if msg.rude then ParaWorld.Ban(msg.nid, "rudeness") end
  if msg.pardon then ParaWorld.Unban(msg.pardon) end
  NPL.reply({ok = true})
end)
-- paranode.toml --
public = ["server/desk.npl"]
[groups.server]
files = ["server/**"]
`)).Name + "/server/desk.npl"
	rude.expectReply(desk, `{"rude": true}`, `{"ok":true}`)
	_, err := rude.Ask(t.Context(), desk, []byte(`{}`))
	expectError(t, err, "denied")
	polite.expectReply(desk, `{"pardon": "`+rude.ID()+`"}`, `{"ok":true}`)
	rude.expectReply(desk, `{}`, `{"ok":true}`)
}
