<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="isadiff" tests="2" failures="1" errors="0" skipped="0" time="0.240">
  <testsuite name="plugin:./release.so scalar" tests="1" failures="1" errors="0" skipped="0">
    <testcase classname="plugin:./release.so scalar" name="gemm">
      <failure message="MEMORY  plugin:./release.so gemm f32  scalar  reads_past_src  1 of 120 cases">MEMORY  plugin:./release.so gemm f32  scalar  reads_past_src  1 of 120 cases
  shrunk to m=1 n=5 k=1 in 5 steps; weights.padded does not matter
  needs n%8==5
  cause: read at byte offset 4 of src, which has 4 bytes, at release.so+0x1465 (bytes f3 0f 10 04 82
      e9 fa fe ff ff 90 48); the values are right
  replay: isadiff replay report/cases/gemm-4b69b3e8.json --target plugin:./release.so --tier scalar --kernel reads_past_src
MISMATCH  plugin:./release.so gemm f32  scalar  drops_k_tail  22 of 120 cases
  shrunk to m=1 n=1 k=3 in 7 steps; beta does not matter
  needs k%4==3
  1 of 1 differ (100%), max relative error 33.3% at [0,0]: expected 3, got 2
  max absolute error 1 at [0,0], max ULP error 4194304 at [0,0]
  smallest tolerance that would pass: --atol 1 or --rtol 0.334 or --ulp 4194304
  cause: no known behaviour reproduces these values
  replay: isadiff replay report/cases/gemm-e1972b00.json --target plugin:./release.so --tier scalar --kernel drops_k_tail
</failure>
      <system-out>211 exact
126 within
22 mismatch
1 memory
</system-out>
    </testcase>
  </testsuite>
  <testsuite name="isadiff" tests="1" failures="0" errors="0" skipped="0">
    <testcase classname="isadiff" name="run">
      <system-out>isadiff run on AMD EPYC (avx2), seed 1
Reached
  plugin:./release.so: 18 of 20 shape classes, 3 of 3 kernels, 3 implementations
    not reached: m&#62;=256 and n&#62;=256
</system-out>
    </testcase>
  </testsuite>
</testsuites>
