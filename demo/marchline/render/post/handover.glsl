uniform float handover;  // How far the transition has come, from 0 to 1.
