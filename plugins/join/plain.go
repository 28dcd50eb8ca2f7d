// Package join holds the built-in joins.
package join

import (
	"github.com/braid-engine/braid/abi"
	"github.com/braid-engine/braid/sdk"
)

// The joins that take no config.
var (
	Immediate = sdk.Join("immediate", "Fires for each token, with no counting.", immediate)
	Matching  = sdk.Join("matching", "Fires when no token is awaited.", matching)
	WaitAll   = sdk.Join("wait_all", "Fires when no token is awaited and every incoming flow has delivered. It is stuck if one has not.", waitAll)
)

func immediate(_ sdk.NoConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
	s.Pure, s.Uncounted = true, true
	return func() (sdk.Verdict, error) { return sdk.Verdict{Do: abi.DoFire}, nil }, nil
}

func matching(_ sdk.NoConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
	s.Pure = true
	awaited := s.Int("call.awaited")
	return func() (sdk.Verdict, error) {
		if *awaited > 0 {
			return sdk.Verdict{Do: abi.DoWait}, nil
		}
		return sdk.Verdict{Do: abi.DoFire}, nil
	}, nil
}

func waitAll(_ sdk.NoConfig, s *sdk.Setup) (sdk.JoinFunc, error) {
	s.Pure = true
	awaited, missing, why := s.Int("call.awaited"), s.Int("call.flows_missing"), s.Why()
	return func() (sdk.Verdict, error) {
		switch {
		case *awaited > 0:
			return sdk.Verdict{Do: abi.DoWait}, nil
		case *missing > 0:
			*why = "no token is left for " + sdk.Int(*missing).String() + " of the incoming flows"
			return sdk.Verdict{Do: abi.DoStuck}, nil
		}
		return sdk.Verdict{Do: abi.DoFire}, nil
	}, nil
}
