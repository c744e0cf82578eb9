# Side Stitch with nine sides.
# The sides begin at a corner, as on the inventor's standard board. Copy this file to try others.
like: side-stitch
size: 7
sides:
  - A7 A6 A5 A4 A3
  - A3 A2 A1 B1 C1
  - C1 D1 E1 F1 G1
  - G1 H2 I3 J4 K5
  - K5 L6 M7 M8 M9
  - M9 M10 M11 M12 M13
  - M13 L13 K13 J13 I13
  - I13 H13 G13 F12 E11
  - E11 D10 C9 B8 A7
