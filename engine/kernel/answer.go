package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/engine/workflow"
	"github.com/braid-engine/braid/internal/value"
)

// Answer is an abi.Answer that has been checked for its kind.
type Answer struct {
	// JSON is the whole answer, as history keeps it.
	JSON    value.JSON
	Failure *Failure
	Why     string

	Live bool
	Take []int // ascending

	Do        abi.Do
	State     value.JSON
	Outcome   string
	Strict    bool
	Remaining abi.Remaining

	// Writes are set and unset together: a variable to unset has no value.
	Writes          []value.Member
	Scope           abi.Scope
	Terminate, Fail bool

	Until, At instant
	Signal    bool
	// Waits is what a task parks for, other than a time or a signal, and Detail that field of the answer.
	Waits   abi.Wait
	Detail  value.JSON
	Emit    []abi.Notification
	Payload value.JSON
	Spawn   *abi.Spawn
}

func (a *Answer) result() result {
	return result{a.Outcome, a.Strict && a.Outcome != "" || abi.AlwaysStrict(a.Outcome)}
}

// Nonsense is the error for an answer that breaks the ABI.
type Nonsense struct {
	answer string
	cause  error
}

func (n *Nonsense) Error() string {
	return fmt.Sprintf("its answer %s is nonsense: %v", strconv.Quote(value.Shorten(n.answer, 100)), n.cause)
}

// ParseAnswer checks what a plugin of that kind and setup answered. Its error is a *Nonsense.
func ParseAnswer(kind abi.Kind, setup *abi.Setup, text string) (*Answer, error) {
	a, err := parseAnswer(kind, text)
	if err == nil && a.Failure == nil {
		err = a.check(kind, setup)
	}
	if err != nil {
		return nil, &Nonsense{text, err}
	}
	return a, nil
}

// field is one member of an answer: who may give it, and its type.
type field struct {
	kinds    []abi.Kind // none means all
	jsonType string     // empty means any
}

var (
	joinOrTask = []abi.Kind{abi.KindJoin, abi.KindTask}
	actionOnly = []abi.Kind{abi.KindTimeoutAction}
	deciding   = []abi.Kind{abi.KindJoin, abi.KindTask, abi.KindTimeoutAction}
	taskOnly   = []abi.Kind{abi.KindTask}

	answerFields = map[string]field{
		"error": {nil, "string"}, "code": {nil, "string"}, "retryable": {nil, "boolean"}, "why": {nil, "string"},
		"live": {[]abi.Kind{abi.KindCondition}, "boolean"},
		"take": {[]abi.Kind{abi.KindSplit}, "array"},
		"do":   {deciding, "string"}, "state": {joinOrTask, ""},
		"outcome": {deciding, "string"}, "strict": {deciding, "boolean"},
		"remaining": {[]abi.Kind{abi.KindJoin}, "string"},
		"set":       {taskOnly, "object"}, "unset": {taskOnly, "array"}, "scope": {taskOnly, "string"},
		"terminate": {taskOnly, "boolean"}, "fail": {taskOnly, "boolean"},
		"retry_at": {nil, "string"}, "restart": {nil, "boolean"},
		"until": {joinOrTask, "string"}, "at": {[]abi.Kind{abi.KindDeadline}, ""},
		"signal": {taskOnly, "boolean"}, "message": {taskOnly, "object"}, "job": {taskOnly, "object"}, "http": {taskOnly, "object"},
		"emit":    {[]abi.Kind{abi.KindTask, abi.KindTimeoutAction}, "array"},
		"payload": {actionOnly, ""}, "spawn": {actionOnly, "object"},
	}

	verdictField = map[abi.Kind]string{abi.KindCondition: "live", abi.KindSplit: "take", abi.KindDeadline: "at"}
)

func parseAnswer(kind abi.Kind, text string) (*Answer, error) {
	whole, err := value.Parse(text)
	if err != nil {
		return nil, err
	} else if !whole.Is("object") {
		return nil, errors.New("expected an object")
	}
	a, decided := &Answer{JSON: whole}, false
	for name, v := range whole.Members {
		f, known := answerFields[name]
		switch {
		case v == value.Null && name != "state" && name != "at":
			continue // many encoders write a field that has no value
		case !known || f.kinds != nil && !slices.Contains(f.kinds, kind):
			return nil, fmt.Errorf("a %s cannot answer %q", kind, value.Shorten(name, 60))
		case f.jsonType != "" && !v.Is(f.jsonType):
			return nil, fmt.Errorf("%q must be of type %s", name, f.jsonType)
		}
		decided = decided || name == "do" || name == "live" || name == "take" || name == "at"
		if err := a.take(name, v); err != nil {
			return nil, err
		}
	}
	if a.Failure != nil {
		return a, a.Failure.describe(whole)
	} else if !decided {
		return nil, fmt.Errorf(`it has neither %q nor "error"`, cmp.Or(verdictField[kind], "do"))
	}
	return a, nil
}

func (a *Answer) take(name string, v value.JSON) error {
	switch name {
	case "error":
		if v != `""` {
			a.Failure = &Failure{Message: v.Text()}
		}
	case "why":
		a.Why = value.Shorten(v.Text(), maxMessageBytes)
	case "live":
		a.Live = v == value.True
	case "take":
		for _, item := range v.Members {
			position, err := strconv.ParseUint(string(item), 10, 31)
			if err != nil {
				return fmt.Errorf(`"take" holds %s, which is not a position`, item.Brief())
			}
			a.Take = append(a.Take, int(position))
		}
		slices.Sort(a.Take)
	case "do":
		a.Do = abi.Do(v.Text())
	case "state":
		a.State = v
	case "outcome":
		a.Outcome = v.Text()
	case "strict":
		a.Strict = v == value.True
	case "remaining":
		a.Remaining = abi.Remaining(v.Text())
	case "set":
		for variable, member := range v.Members {
			a.Writes = append(a.Writes, value.Member{Name: variable, Value: member})
		}
	case "unset":
		var unset []value.Member
		for _, item := range v.Members {
			if !item.Is("string") {
				return fmt.Errorf(`"unset" holds %s, which is not a name`, item.Brief())
			}
			unset = append(unset, value.Member{Name: item.Text()})
		}
		a.Writes = append(unset, a.Writes...) // so that a name in both ends up set
	case "scope":
		a.Scope = abi.Scope(v.Text())
	case "terminate":
		a.Terminate = v == value.True
	case "fail":
		a.Fail = v == value.True
	default:
		return a.takeWait(name, v)
	}
	return nil
}

func (a *Answer) check(kind abi.Kind, setup *abi.Setup) error {
	switch {
	case kind == abi.KindJoin && a.Do != abi.DoWait && a.Do != abi.DoFire && a.Do != abi.DoStuck:
		return errors.New(`"do" must be wait, fire or stuck`)
	case kind == abi.KindTask && a.Do != abi.DoAdvance && a.Do != abi.DoEnd && a.Do != abi.DoPark:
		return errors.New(`"do" must be advance, end or park`)
	case kind == abi.KindTimeoutAction && a.Do != abi.DoInterrupt && a.Do != abi.DoContinue:
		return errors.New(`"do" must be interrupt or continue`)
	case a.Do == abi.DoInterrupt && (a.Outcome == "" || a.Spawn != nil):
		return errors.New(`"do": "interrupt" needs an "outcome", and takes no "spawn"`)
	case kind == abi.KindTask && a.Do != abi.DoPark && (a.Waits != "" || a.Until != never):
		return errors.New(`only "do": "park" waits for something`)
	case (a.Terminate || a.Fail) && a.Do != abi.DoEnd:
		return errors.New(`"terminate" and "fail" go with "do": "end"`)
	case a.Remaining != "" && a.Remaining != abi.RemainingCancel && a.Remaining != abi.RemainingIgnore:
		return errors.New(`"remaining" must be cancel or ignore`)
	case a.Scope != "" && a.Scope != abi.ScopeInstance && a.Scope != abi.ScopeToken:
		return errors.New(`"scope" must be instance or token`)
	case len(a.State) > abi.MaxStateBytes:
		return fmt.Errorf(`"state" is larger than the limit of %s`, value.Size(abi.MaxStateBytes))
	case a.Outcome != "" && len(setup.Outcomes) > 0 && !slices.Contains(setup.Outcomes, a.Outcome):
		return errors.New("the outcome is not among those that it declared")
	case setup.Sends == abi.SendsOne && len(a.Take) > 1,
		setup.Sends == abi.SendsEach && len(slices.Compact(slices.Clone(a.Take))) < len(a.Take):
		return fmt.Errorf(`it promised "sends": %q`, setup.Sends)
	}
	if err := workflow.CheckText(a.Outcome); err != nil {
		return fmt.Errorf("the outcome cannot be used: %w", err)
	}
	return nil
}
