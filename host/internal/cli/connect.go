package cli

import (
	"cmp"
	"encoding/json"

	"github.com/spf13/cobra"

	"tabwire/host/internal/config"
	"tabwire/protocol"
	"tabwire/protocol/client"
	"tabwire/protocol/wire"
)

// cliRun is the lasting run that commands share, so that one's refs and target hold in the next.
const cliRun = "cli"

// callService makes one call in the run TABWIRE_RUN, or else cli, and starts the service if need be.
// Params and result are as for client.Call.
func callService(cmd *cobra.Command, method string, params, result any) error {
	hello := config.ClientHello()
	hello.Run = cmp.Or(hello.Run, cliRun)
	hello.Name = hello.Run
	service := client.New(client.Options{Hello: hello})
	defer service.Close()
	return service.Call(cmd.Context(), method, params, result)
}

// checkedCall validates params here first, so that a mistake is named without a service being started for it.
func checkedCall(cmd *cobra.Command, method string, params any) (json.RawMessage, error) {
	raw, err := wire.Marshal(params)
	if err != nil {
		return nil, err
	}
	decoded, err := protocol.Decode(method, raw)
	if err != nil {
		return nil, err
	}
	var result json.RawMessage
	err = callService(cmd, method, decoded, &result)
	return result, err
}

// callAndPrint makes a call and prints its result.
func callAndPrint(cmd *cobra.Command, method string, params any) error {
	result, err := checkedCall(cmd, method, params)
	if err != nil {
		return err
	}
	var reply struct {
		Text string `json:"text"`
		Pass *bool  `json:"pass"`
	}
	if err := json.Unmarshal(result, &reply); err != nil {
		return err
	}
	if err := printResult(cmd, reply.Text, result); err != nil {
		return err
	}
	if reply.Pass != nil && !*reply.Pass {
		return exitWith(exitFailed, nil)
	}
	return nil
}
