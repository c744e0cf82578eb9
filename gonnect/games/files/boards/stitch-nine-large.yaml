# Side Stitch with nine sides.
# The sides begin at a corner, as on the inventor's standard board. Copy this file to try others.
like: side-stitch
size: 10
sides:
  - A10 A9 A8 A7 A6 A5 A4
  - A4 A3 A2 A1 B1 C1 D1
  - D1 E1 F1 G1 H1 I1 J1
  - J1 K2 L3 M4 N5 O6 P7
  - P7 Q8 R9 S10 S11 S12 S13
  - S13 S14 S15 S16 S17 S18 S19
  - S19 R19 Q19 P19 O19 N19 M19
  - M19 L19 K19 J19 I18 H17 G16
  - G16 F15 E14 D13 C12 B11 A10
