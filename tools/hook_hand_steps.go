package tools

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/step"
)

// addAct records the call with which an agent would have done what a person did.
func (r *recording) addAct(ctx context.Context, c *call, act cdp.Act) {
	switch act.Kind {
	case cdp.ActMissed:
		r.miss(inline(c.redact(act.Text), 300))
		return
	case cdp.ActPress:
		if cdp.CheckKey(act.Text) != nil {
			r.miss("the key " + quote(act.Text, 40))
			return
		}
	case cdp.ActUpload:
		act.Values = r.replayable(ctx, c, act.Values)
	}
	d := done{
		Outcome: cdp.Outcome{Secret: act.Secret, SecretName: act.SecretName, From: act.From},
		on:      selector.Chain(act.Target), to: selector.Chain(act.End),
	}
	name, arguments, steps := callOf(act, &d)
	t, _ := c.executor.find(name, nil)
	if t == nil {
		r.miss("a " + inline(string(act.Kind), 40))
		return
	}
	made := repetition{tool: t, arguments: arguments, taken: taken{outcomes: []cdp.Outcome{d.Outcome}, steps: steps(d)}, tab: -1}
	if act.Kind == cdp.ActSelectTab {
		made.tab = act.Tab
	}
	r.add(c, made)
}

// replayable returns the paths by which a replay in the workspace finds files.
func (r *recording) replayable(ctx context.Context, c *call, chosen []string) []string {
	paths, policy := slices.Clone(chosen), c.files(ctx)
	policy.AbsolutePaths = false
	for i, path := range paths {
		abs, err := policy.Readable(path)
		if paths[i] = filepath.ToSlash(policy.Display(abs)); err != nil || c.req.Remote || filepath.IsAbs(paths[i]) {
			paths[i] = filepath.Base(path)
			r.remark("Put " + quote(paths[i], 200) + " in the folder in which the test runs.")
		}
	}
	return paths
}

// callOf returns the tool for an act, its arguments and its code, for which it completes d.
// The tools are named, since the hooks that lead here are part of them.
func callOf(act cdp.Act, d *done) (string, any, stepsOf) {
	on := onElement{Target: target(selector.Code(act.Target))}
	switch act.Kind {
	case cdp.ActClick, cdp.ActDoubleClick:
		a := &clickArgs{pointArgs{on, (*position)(act.Position)}, act.Kind == cdp.ActDoubleClick, act.Button, act.Modifiers}
		if len(a.Modifiers) == 0 {
			a.Modifiers = nil
		}
		return "browser_click", a, a.steps
	case cdp.ActHover:
		return "browser_hover", &pointArgs{onElement: on}, calling("hover")
	case cdp.ActDrag:
		a := &dragArgs{StartTarget: on.Target, EndTarget: target(selector.Code(act.End)), DX: act.By.X, DY: act.By.Y}
		return "browser_drag", a, a.steps
	case cdp.ActFill, cdp.ActKeys:
		a := &typeArgs{on, act.Text, act.Submit, act.Kind == cdp.ActKeys}
		d.Secret = d.Secret && a.Text != ""
		return "browser_type", a, a.steps
	case cdp.ActCheck:
		d.Method = map[bool]string{true: "check", false: "uncheck"}[act.Checked]
		return "browser_set_checked", &setCheckedArgs{on, act.Checked}, setting()
	case cdp.ActSelect:
		d.Method = "selectOption"
		return "browser_select_option", &selectArgs{on, append([]string{}, act.Values...)}, setting(act.Values...)
	case cdp.ActPress:
		return "browser_press_key", &pressArgs{act.Text}, always(step.Keyboard.Do("press", act.Text))
	case cdp.ActUpload:
		return "browser_file_upload", &uploadArgs{act.Values}, always(step.FileChooser.Do("setFiles", step.Strings(act.Values)))
	case cdp.ActDialog:
		a := &dialogArgs{Accept: act.Checked}
		if len(act.Values) > 0 {
			a.PromptText = &act.Values[0]
		}
		return "browser_handle_dialog", a, always()
	case cdp.ActNavigate:
		return "browser_navigate", &navigateArgs{act.Text}, always(step.Page.Do("goto", withoutLogin(act.Text)))
	case cdp.ActBack:
		return "browser_navigate_back", &noArgs{}, always(step.Page.Do("goBack"))
	case cdp.ActForward:
		return "browser_navigate_forward", &noArgs{}, always(step.Page.Do("goForward"))
	case cdp.ActReload:
		return "browser_reload", &noArgs{}, always(step.Page.Do("reload"))
	case cdp.ActNewTab:
		return "browser_tabs", &tabsArgs{Action: "new", URL: act.Text}, always()
	case cdp.ActSelectTab:
		return "browser_tabs", &tabsArgs{Action: "select", Index: &act.Tab}, always()
	case cdp.ActCloseTab:
		return "browser_tabs", &tabsArgs{Action: "close", Index: &act.Tab}, always()
	}
	return verificationOf(act, on, d)
}

func verificationOf(act cdp.Act, on onElement, d *done) (string, any, stepsOf) {
	switch act.Kind {
	case cdp.ActVerifyVisible:
		return "browser_verify_element_visible", &verifyElementArgs{Target: on.Target}, presence{}.steps
	case cdp.ActVerifyText:
		s := expectTexts(*d, []string{act.Text})[0]
		if on.Target == "" {
			s = step.Page.Then("getByText", act.Text).Then("first").Expect("toBeVisible")
		}
		return "browser_verify_text_visible", &verifyTextArgs{Text: act.Text, Target: on.Target}, always(s)
	case cdp.ActVerifyChecked:
		s := d.on.Expect("toBeChecked")
		s.Not = !act.Checked
		return "browser_verify_value", &verifyValueArgs{onElement: on, Value: strconv.FormatBool(act.Checked)}, always(s)
	case cdp.ActVerifyValue:
		d.Secret = d.Secret && act.Text != ""
		return "browser_verify_value", &verifyValueArgs{onElement: on, Value: shownValue(act)}, always(d.on.Expect("toHaveValue", d.typed(act.Text)))
	}
	return "", nil, nil
}

// shownValue prefers an option's label to its value.
func shownValue(act cdp.Act) string { return cmp.Or(append(slices.Clip(act.Values), act.Text)...) }

// checked words a verification for the person who has added it.
func checked(act cdp.Act, redact func(string) string) string {
	switch {
	case act.Secret:
		return "that the field holds the secret"
	case act.Kind == cdp.ActVerifyText:
		return "that " + quote(redact(act.Text), 60) + " is shown"
	case act.Kind == cdp.ActVerifyValue:
		return "that the field holds " + quote(redact(shownValue(act)), 60)
	case act.Kind == cdp.ActVerifyChecked && act.Checked:
		return "that it is checked"
	case act.Kind == cdp.ActVerifyChecked:
		return "that it is not checked"
	}
	if last := len(act.Target) - 1; last >= 0 && act.Target[last].Text != nil {
		return "that " + quote(redact(act.Target[last].Text.Value), 60) + " is shown"
	}
	return "that it is shown"
}
