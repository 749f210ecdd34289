package npl

import (
	"encoding/base64"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
)

// Notary signs data in a namespace's name, and checks such signatures with no
// network.
type Notary interface {
	// Sign wraps data in a proof that the calling group signed it.
	Sign(data []byte) ([]byte, error)
	// Verify unwraps what Sign returned on any node.
	Verify(signed []byte) (data []byte, namespace, group string, err error)
}

var errNoNotary = errors.New("this runtime has no keys")

// Tokens are text, so that they pass through JSON unharmed.
var tokenEncoding = base64.RawURLEncoding.Strict()

// nplSign is NPL.sign(t). It returns a token, or nil and the reason.
func (g *Group) nplSign(L *lua.LState) int {
	data := g.checkMessage(L, 1).encode()
	g.vm.Charge(L, signatureCost+int64(len(data)), 3*int64(len(data)))
	signed, err := []byte(nil), errNoNotary
	if g.cfg.Group == PlayerGroup {
		err = errors.New("only a hosted group can sign")
	} else if g.cfg.Notary != nil {
		signed, err = g.cfg.Notary.Sign(data)
	}
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	g.vm.Charge(L, 0, 2*int64(len(signed)))
	return push(L, lua.LString(tokenEncoding.EncodeToString(signed)))
}

// nplVerify is NPL.verify(token [, namespace]). It returns the data, the name
// that signed it and the group; or nil and the reason.
func (g *Group) nplVerify(L *lua.LState) int {
	fail := func(why string) int { return push(L, lua.LNil, lua.LString(why)) }
	wanted := ""
	if L.Get(2) != lua.LNil {
		addr, err := g.parse("file@"+g.Text(L, 2), g.caller(L))
		if err != nil {
			L.ArgError(2, err.String())
		}
		wanted = addr.Namespace
	}
	// Tokens come from strangers, so a wrong one is an answer and not an error.
	token, _ := L.Get(1).(lua.LString)
	g.vm.Charge(L, 2*signatureCost+int64(len(token)), 2*int64(len(token)))
	signed, err := tokenEncoding.DecodeString(string(token))
	// One spelling for each token lets scripts use tokens as keys.
	if err != nil || len(signed) == 0 || tokenEncoding.EncodedLen(len(signed)) != len(token) {
		return fail("it is not a token from NPL.sign")
	}
	if g.cfg.Notary == nil {
		return fail(errNoNotary.Error())
	}
	data, namespace, group, err := g.cfg.Notary.Verify(signed)
	if err != nil {
		return fail(err.Error())
	}
	if wanted != "" && namespace != wanted {
		return fail("it was signed by another namespace, " + namespace)
	}
	t, size, err := codec.Decode(data)
	g.vm.Charge(L, int64(size.Values), size.Weight())
	if err != nil {
		return fail(err.Error())
	}
	return push(L, t, lua.LString(namespace), lua.LString(group))
}
