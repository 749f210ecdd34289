package npl

import (
	"slices"
	"testing"
	"time"
)

const bank = "local Account = {} Account.__index = Account function Account:kind() return 'account' end\n" +
	"function open() return setmetatable({}, Account) end n = 0" + obey

func release(path, state string) string {
	source := obey + "-- paranode.toml --\n[state]\n" + state + "\n"
	if path != "" {
		source += "-- " + path + " --\n" + bank
	}
	return source
}

// eachWay runs a test with reloads alone, and with a restart after each.
func eachWay(t *testing.T, test func(t *testing.T, w *lasting, to func(source string) *lasting)) {
	for name, restarts := range map[string]bool{"reloads": false, "restarts": true} {
		t.Run(name, func(t *testing.T) {
			w := newLasting(t, release("old.npl", "")).tell("old.npl", `n = 5 a = open() NPL.after(10, "old.npl", {code = "print('timer', n)"})`)
			test(t, w, func(source string) *lasting {
				if w.reload(source); restarts {
					w.restart()
				}
				return w
			})
			w.expectFaults()
		})
	}
}

func TestAnHeirTakesStateTimersAndMail(t *testing.T) {
	eachWay(t, func(t *testing.T, w *lasting, to func(string) *lasting) {
		w.post("old.npl", `{"code": "n = n + 1"}`)
		renamed := release("new.npl", `"old.npl" = "new.npl"`)
		to(renamed).tell("old.npl", `n = n + 1`).tell("new.npl", `print(n, a:kind())`).expect("7 account")
		to("x = 1" + renamed).wait(10 * time.Second).expect("timer 7")
	})
}

func TestARollbackGivesTheStateBack(t *testing.T) {
	eachWay(t, func(t *testing.T, w *lasting, to func(string) *lasting) {
		for _, want := range []string{"6", "7"} {
			to(release("new.npl", `"old.npl" = "new.npl"`)).tell("new.npl", `n = n + 1`)
			to(release("old.npl", "")).tell("old.npl", `print(n)`).expect(want)
		}
	})
}

func TestAnHeirThatHasRunGivesWayOnce(t *testing.T) {
	eachWay(t, func(t *testing.T, w *lasting, to func(string) *lasting) {
		const fate = `"old.npl" = "new.npl"`
		to(release("new.npl", "")).tell("new.npl", `n = 100`)
		to(release("new.npl", fate)).tell("new.npl", `print(n)`).expect("5")
		to(release("new.npl", "")+"-- old.npl --\n"+bank).tell("old.npl", `print(n) n = 200`).expect("0")
		to(release("new.npl", fate)).tell("new.npl", `print(n)`).expect("5")
	})
}

func TestStateLiesDormantUntilItsNeuronIsBack(t *testing.T) {
	eachWay(t, func(t *testing.T, w *lasting, to func(string) *lasting) {
		w.wait(4*time.Second).post("old.npl", `{}`)
		if to(release("", "")).wait(time.Hour).save(); len(w.sent) > 0 && w.lastSent().Failure() != Missing {
			t.Error("its mail was not refused")
		}
		if paths, err := Stateful(w.saved.all()); err != nil || !slices.Equal(paths, []string{"old.npl"}) {
			t.Errorf("stateful: %q, %v", paths, err)
		}
		to(release("old.npl", "")).wait(5*time.Second).tell("old.npl", `print(a:kind())`).expect("account")
		w.wait(time.Second).expect("timer 5")
	})
}

func TestDropForgets(t *testing.T) {
	eachWay(t, func(t *testing.T, w *lasting, to func(string) *lasting) {
		const fate = `"old.npl" = "drop"`
		to(release("", fate))
		to(release("old.npl", fate)).wait(time.Minute).tell("old.npl", `print(n) n = 1`).expect("0")
		to("x = 1"+release("old.npl", fate)).tell("old.npl", `print(n)`).expect("1")
	})
}
