name: leaky
sources: [kernels.c]
cflags: [-O1]
defines: [BRANCH, SLOW, DIVISION]
schemes:
  ML-KEM-768:
    symbols: {frommsg: leaky_frommsg, tomsg: leaky_tomsg}
