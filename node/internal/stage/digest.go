package stage

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// maxDigestDepth is beyond the nesting of any argument that a call accepts.
const maxDigestDepth = 256

// stir adds a word to a digest. Digests tell a script's call from its last, which may
// be in a checkpoint, so a change here starts effects again once.
func stir(digest, word uint64) uint64 {
	digest = (digest ^ word) * 0x9e3779b97f4a7c15
	return digest ^ digest>>29 + 1
}

func stirText(digest uint64, text string) uint64 {
	for i := range len(text) {
		digest = stir(digest, uint64(text[i]))
	}
	return stir(digest, uint64(len(text)))
}

func digestNumbers(numbers ...float64) (digest uint64) {
	for _, v := range numbers {
		digest = stir(digest, math.Float64bits(v))
	}
	return digest
}

// digest sums up a call by its name and its arguments from first to last. All
// functions are alike to it.
func (c call) digest(first, last int) uint64 {
	d := digester{c, map[*lua.LTable]bool{}, stirText(0, c.name)}
	for n := first; n <= last; n++ {
		d.add(c.L.Get(n), 0)
	}
	return d.sum
}

type digester struct {
	call
	seen map[*lua.LTable]bool
	sum  uint64
}

func (d *digester) add(value lua.LValue, depth int) {
	d.group.Charge(d.L, itemCost, 0)
	d.sum = stir(d.sum, uint64(value.Type()))
	switch v := value.(type) {
	case lua.LNumber:
		d.sum = stir(d.sum, math.Float64bits(float64(v)))
	case lua.LBool, lua.LString:
		d.group.Charge(d.L, int64(len(v.String()))/8, 0)
		d.sum = stirText(d.sum, v.String())
	case *lua.LUserData:
		if t, ok := v.Value.(*thing); ok && t.object != nil {
			d.sum = stir(d.sum, uint64(t.object.ID()))
		} else if loaded, ok := v.Value.(asset); ok {
			d.sum = stirText(d.sum, loaded.path)
		}
	case *lua.LTable:
		if d.seen[v] || depth == maxDigestDepth {
			return
		}
		d.seen[v] = true
		d.group.Each(d.L, v, func(key, item lua.LValue) {
			d.add(key, depth+1)
			d.add(item, depth+1)
		})
		d.sum = stir(d.sum, uint64(depth))
	}
}
