#include <stdio.h>
#include "Search.h"

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: findword WORD FILE\n");
        return 2;
    }
    if (search(argv[1], argv[2]) != 0) {
        fprintf(stderr, "findword: cannot open %s\n", argv[2]);
        return 1;
    }
    return 0;
}
