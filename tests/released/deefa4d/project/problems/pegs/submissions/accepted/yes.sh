#!/bin/sh
echo YES
