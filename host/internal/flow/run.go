package flow

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"tabwire/host/internal/mask"
	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/endpoint"
)

// endTimeout is how long the service has to close a run's sessions and pack their recordings.
const endTimeout = 2 * time.Minute

// Options set up one run of a flow.
type Options struct {
	Setting
	Paths endpoint.Paths
	// Hello gives the working directory, the run settings and what to record. The run is always a new one.
	Hello protocol.HelloParams
	// Vars come from Flow.Bind.
	Vars Vars
	// Starting and Finished are told of each step.
	Starting func(index int, step Step)
	Finished func(Outcome)

	// closesTabs keeps a run for each of many rows from filling the user's browser.
	closesTabs bool
}

// Report is what a run did. Secrets are hidden in it.
type Report struct {
	OK     bool `json:"ok"`
	Number int  `json:"number"`
	// Run is the run's id, which export takes.
	Run string `json:"run"`
	// Steps are those that ran. Only the last can have failed.
	Steps      []Outcome               `json:"steps"`
	Recordings []protocol.RunRecording `json:"recordings"`
	// Notice says why the recordings are not known.
	Notice string `json:"notice,omitempty"`
}

// Outcome is what one step did.
type Outcome struct {
	Key    string         `json:"key"`
	Tool   string         `json:"tool,omitempty"`
	Line   int            `json:"line"`
	OK     bool           `json:"ok"`
	MS     int64          `json:"ms"`
	Result map[string]any `json:"result,omitempty"`
	Error  *Failure       `json:"error,omitempty"`

	// tab is the one on which it ended.
	tab int
}

// Failure is why a step failed.
type Failure struct {
	// Kind is the service's. It is empty when an agent or a template failed.
	Kind    protocol.Kind `json:"kind,omitempty"`
	Message string        `json:"message"`
	// Text is the page, or what the agent printed.
	Text string `json:"text,omitempty"`

	// inDoubt is set where the job may have been done all the same.
	inDoubt bool
}

type runner struct {
	Options
	service *client.Client
	values  values
	secrets mask.Masker
}

// Run runs the steps in order as one run, up to the first failure, and then ends the run.
// An error means that no step ran.
func (f *Flow) Run(ctx context.Context, options Options) (Report, error) {
	hello := &options.Hello
	hello.Name, hello.Run, hello.Own = filepath.Base(f.Path), "flow-"+strings.ToLower(rand.Text()[:10]), true
	service := client.New(client.Options{Paths: options.Paths, Hello: *hello})
	defer service.Close()
	if err := service.Connect(ctx); err != nil {
		return Report{}, err
	}
	number, err := nextNumber(ctx, countsDir(options.Paths.Data), f.Path)
	if err != nil {
		return Report{}, fmt.Errorf("cannot count this run: %w", err)
	}
	r := runner{options, service, values{number, f.env, options.Vars, map[string]any{}}, newSecrets(f.env, options.Vars)}
	report := Report{Number: number, Run: service.RunID()}
	usersTabs := r.tabsBefore(ctx, f.Steps)
	for i, step := range f.Steps {
		r.Starting(i, step)
		outcome := r.run(ctx, step)
		r.Finished(outcome)
		if report.Steps, report.OK = append(report.Steps, outcome), outcome.OK; !report.OK {
			break
		}
	}
	// An interrupted run has recordings to show too.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), endTimeout)
	defer cancel()
	r.closeOpenedTabs(ctx, usersTabs, report)
	ended, err := client.Do[protocol.RunEndResult](ctx, service, protocol.MethodRunEnd, nil)
	if report.Recordings = append([]protocol.RunRecording{}, ended.Recordings...); err != nil {
		report.Notice = fmt.Sprintf("cannot list the run's recordings (%v); `tabwire sessions` has them", err)
	}
	return report, nil
}

func (r *runner) run(ctx context.Context, step Step) Outcome {
	perform, started := r.callTool, time.Now()
	if step.Kind == KindAgent {
		perform = r.askAgent
	}
	result, err := perform(ctx, step)
	outcome := Outcome{Key: step.Key, Tool: step.Tool, Line: step.Line, OK: err == nil, MS: time.Since(started).Milliseconds()}
	if err == nil {
		r.values.results[step.Key] = result
		outcome.Result, outcome.tab = r.withoutSecrets(result), mask.Convert[int](result["tabId"])
		return outcome
	}
	outcome.Error = &Failure{Message: r.secrets.Search(err.Error())}
	if known, ok := errors.AsType[*protocol.Error](err); ok {
		outcome.Error.Kind, outcome.Error.Text = known.Data.Kind, r.secrets.Search(known.Data.Text)
		outcome.Error.inDoubt, outcome.tab = leavesDoubt(step, known.Data, len(r.values.results) == 0), known.Data.TabID
	}
	return outcome
}

func (r *runner) callTool(ctx context.Context, step Step) (map[string]any, error) {
	params, err := decodeParams(step, r.values.fill)
	if err != nil {
		return nil, err
	}
	var raw json.RawMessage
	if err := r.service.Call(ctx, step.Tool, params, &raw); err != nil {
		return nil, err
	}
	var result map[string]any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber() // Or a tab's id would be filled in as 1.2e+09.
	if err := decoder.Decode(&result); err != nil {
		return nil, err
	}
	if result["pass"] == false {
		verdict, page, _ := strings.Cut(fmt.Sprint(result["text"]), "\n")
		return nil, &protocol.Error{Message: verdict, Data: protocol.ErrorData{Kind: protocol.KindAssertFailed, Text: page}}
	}
	return result, nil
}
