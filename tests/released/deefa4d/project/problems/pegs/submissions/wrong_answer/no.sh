#!/bin/sh
echo NO
