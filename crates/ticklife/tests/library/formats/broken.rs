//! Input that must be refused, with the line and the cause.

use super::*;

#[test]
fn what_is_no_pattern() {
    check_refusals(&[
        ("", None, "empty"),
        ("\u{feff} \r\n\t\n", None, "empty"),
        ("```\n```", None, "empty"),
        ("#C Only this\n", None, "only comments"),
        ("hello", None, "not a pattern"),
        ("Hello, bob!\nSee you at 10.\n", None, "not a pattern"),
        ("It costs $20, or 2 for $30!", None, "not a pattern"),
        ("Boo!", None, "not a pattern"),
        ("Thanks for that\nbob!\n", None, "not a pattern"),
        ("404: Not Found", None, "not a pattern"),
        ("<!DOCTYPE html>\n<html><body>404 Not Found</body></html>\n", None, "not a pattern"),
        ("<html><body><h1>404</h1>\n<p>Not found</p></body></html>", None, "not a pattern"),
        ("{\"error\": \"not found\", \"code\": 404}", None, "not a pattern"),
        ("name,age\nbob,31\n", None, "not a pattern"),
        ("x = 3\ny = 4\nprint(x + y)\n", None, "not a pattern"),
        ("#!/bin/sh\necho $HOME\n", None, "not a pattern"),
        ("# Notes\n\nSome words\n\n---\n\nMore words\n...\n", None, "not a pattern"),
        ("fn main() {\n    run(1, 2);\n    run(3, 4);\n}\n", None, "not a pattern"),
        ("404\n", None, "not a pattern"),
        (";", None, "not a pattern"),
        ("[]", None, "not a pattern"),
        ("Dear all,\n...\n...\nbye now\n", None, "not a pattern"),
        ("@RULE Mine\n@TABLE\n0,1,1\n1,0,0\n", None, "definition of a rule"),
        ("PK\x03\x04", None, "zip"),
        ("%PDF-1.7", None, "PDF"),
        ("\x7fELF\x02\x01\0\0\x01", None, "binary"),
    ]);
}

#[test]
fn broken_rle() {
    check_refusals(&[
        ("x = 3, y = 3, rule = Nonesuch\nbo$2bo$3o!", Some(1), "unknown rule \"Nonesuch\""),
        ("\n\nx = 3, y = 3, rule = B39/S23\nbo$2bo$3o!", Some(3), "9 live neighbours"),
        ("x = 3, y = 3, rule = LifeSuper\n.A$2.A$2ApB!", Some(2), "state 26"),
        ("x = 3, y = 3, rule = B3/S23:Q4\nbo$2bo$3o!", Some(1), "bad grid"),
        ("#r Nonesuch\nx = 3, y = 3\nbo$2bo$3o!", Some(1), "unknown rule"),
        ("x = 3, y = 3\r\nbo$\r\nbC$3o!", Some(3), "\"C\" is state 3"),
        ("x = 3, y = 3\rbB$2bo$3o!", Some(2), "\"B\" is state 2"),
        ("x = 3, y = 3\n.A$2BA$3A!", Some(2), "\"B\" is state 2"),
        ("x = 3, y = 3\n.A$2.O$3A!", Some(2), "\"O\" is state 15"),
        ("x = 3, y = 3\nbpA$3o!", Some(2), "\"pA\" is state 25"),
        ("x = 3, y = 3\nbo$2bz$3o!", Some(2), "\"z\" is not a cell"),
        ("x = 3, y = 3\nbo$2bé$3o!", Some(2), "\"é\" is not a cell"),
        ("x = 3, y = 3\nbo$\n-- next page --\n2bo$3o!", Some(3), "\"-\" is not a cell"),
        ("x = 3, y = 3\nbo$\nsorry\n2bo$3o!", Some(3), "looks like words"),
        ("bo$2b=\no$3o!", Some(1), "\"=\" is not a cell"),
        ("#CXRLE Pos=1,1 Gen=1e3\nx = 1, y = 1\no!", Some(1), "not a generation"),
        ("bo?$\n2bo$3o!", Some(1), "\"?\" is not a cell"),
        ("x = 3, y = 3\nbo$2bo$3\n\n", Some(2), "cut short"),
        ("x = 3, y = 3\nbo$2bo", Some(2), "2 of 3 rows"),
        ("x = 3, y = 3\n", Some(1), "0 of 3 rows"),
        ("x = 3, y = 3\n.O.\n..O\nOOO\n", Some(4), "1 of 3 rows"),
        ("#CXRLE Pos=1\nx = 1, y = 1\no!", Some(1), "not a position"),
        ("#CXRLE Pos=1,1 Gen=-4\nx = 1, y = 1\no!", Some(1), "not a generation"),
        ("<p>\n<pre>x = 3, y = 3<br>bo$<br>\n2bz$3o!</pre>", Some(3), "\"z\""),
    ]);
}

#[test]
fn broken_boards() {
    check_refusals(&[
        ("0 1 0\n0 0\n1 1 1\n", Some(2), "has 2 entries, but the first, on line 1, has 3"),
        ("Title\n010\n0011\n111\n", Some(3), "has 4 entries"),
        ("0,1,0\n0,0,1\n1,1\n", Some(3), "has 2 entries"),
        ("[[0,1,0],\n[0,0],\n[1,1,1]]", Some(2), "has 2 entries"),
        ("0 1 0\n0 O 1\n1 1 1\n", Some(2), "\"O\" is not a number"),
        ("O10\n001\n111\n", Some(1), "not a cell"),
        ("010\n001\n1l1\n", Some(3), "not a cell"),
        ("0 1 0\n0 0 1\n1 1 one\n", Some(3), "\"one\" is not a number"),
        ("0 1 0\n0 0 1\n1 1 1 <- the front\n", Some(3), "\"<-\" is not a number"),
        ("0,1,0\n0,0,1\nx,1,1\n", Some(3), "\"x\" is not a number"),
        ("0,1,0\n#N/A,0,1\n1,1,1\n", Some(2), "\"#N/A\" is not a number"),
        ("0,1,0\n0,0,1\nNA,NA,NA\n", Some(3), "not a cell"),
        ("about 0\t1\t0\n0\t0\t1\n1\t1\t1\n", Some(1), "\"about\" is not a number"),
        ("0,1,0,top\n0,0,1,middle\n", Some(1), "\"top\" is not a number"),
        ("a: 0,1,0\nb: 0,0,1\n", Some(1), "not a number"),
        ("[[0,1,0],[0,0,1],1,1,1]", Some(1), "among the rows"),
        ("[[0,1,0],[0,0,1]],\n[1,1,1]]", Some(2), "closes nothing"),
        ("[[0,1,0],[0,0,1],[]]", Some(1), "empty"),
        (".O.\n..O\nOOO!\n", Some(3), "cannot tell"),
        ("0,1,0\n0,nan,1\n1,1,1\n", Some(2), "nan"),
        ("0 0 0 0 0 0 0 0 0\n0 0 0 0 0 0 0 0 x\n", Some(2), "\"x\" is not a number"),
        ("0000 0110\n0000 0110\n", Some(1), "one number or several"),
        ("[[0,1,0],\n[0,x,1],\n[1,1,1]]", Some(2), "\"x\" is not a number"),
        ("[[0,1,0],[0,0,1],[1,1", Some(1), "never closed"),
        ("[[0 1 ... 0]\n [0 0 ... 1]\n [0 0 0 1]]", Some(1), "left out"),
        ("[[0 1]\n ...\n [0 0]]", Some(2), "left out"),
        ("[[0] * 3, [1] * 3]", Some(1), "computed"),
        ("a = [[0, 1], [1, 0]]\nb = [[1, 1], [1, 0]]\n", Some(2), "second pattern"),
        ("010\n010\n010\n\n000\n111\n000\n", Some(5), "second pattern"),
        ("Tick 0\n010\n010\nTick 1\n000\n111\n", Some(5), "1 on line 2 and 2 on line 5"),
        (".O.\n..O\nO?O\n", Some(3), "cannot tell"),
        (".O.\n..O\nOOO?!\n", Some(3), "not a cell"),
        (".-.\n..-\n---\n", Some(1), "cannot tell"),
        ("[,1] [,2]\n[1,] 0 1\n[3,] 1 1\n", Some(3), "before row 3 is missing"),
        ("[,1] [,2]\n[1,] 0 NA\n", Some(2), "\"NA\" is not a number"),
        ("[,1] [,2]\n[1,] 0 1\n[,1] [,2]\n[1,] 1 1\n", Some(4), "one whole board"),
        ("[,1] [,2]\n[1,] 0 1\n[2,] 0 1\n[,3]\n[1,] 1\n", Some(5), "and not 2"),
        ("[,1] [,2]\n[1,] 0 1\n [ reached getOption(\"max.print\") -- omitted 9 rows ]", Some(3), "left out"),
        ("!\n2.O\n.O3\n", Some(3), "cut short"),
    ]);
}

#[test]
fn broken_macrocell() {
    check_refusals(&[
        ("[M2]\n.*$\n4 0 0 0 5\n", Some(3), "node 2 refers to node 5"),
        ("[M2]\n.*$\n4 0 0 0 2\n", Some(3), "node 2 refers to node 2"),
        ("[M2]\n.*$\n4 0 0 0 99999999999999999999999\n", Some(3), "does not come before"),
        ("[M2]\n.*$\n6 0 0 0 1\n", Some(3), "is of level 3"),
        ("[M2]\n.*$\n2000000000 0 0 0 1\n", Some(3), "level must be"),
        ("[M2]\n0 0 0 0 0\n", Some(2), "level must be"),
        ("[M2]\n.*$\n4 0 0", Some(3), "not a node"),
        ("[M2]\n.*$\n4 0 0 0 1 1", Some(3), "not a node"),
        ("[M2]\n........*$\n", Some(2), "not a leaf"),
        ("[M2]\n$$$$$$$$*$\n", Some(2), "not a leaf"),
        ("[M2]\n.*$\n4 0 0 0 1\n**$\n4 0 0 0 3\n", Some(5), "does not hold node 2"),
        ("[M2]\n.*$\nSome words\n4 0 0 0 1\n", Some(3), "not a node"),
        ("[M2]\n1 0 1 2 0\n", Some(2), "state 2"),
        ("[M2]\n#G soon\n", Some(2), "not a generation"),
        ("[M2]\n#R WireWorld\n1 0 4 0 0\n", Some(3), "only states 0 to 3"),
        (".*$..*$***$\n4 0 0 0 1\n", Some(1), "[M2]"),
    ]);
}

#[test]
fn other_broken_formats() {
    check_refusals(&[
        ("#Life 1.06\n1 0\n2\n", Some(3), "neither"),
        ("#Life 1.06\n1 0 5\n", Some(2), "neither"),
        ("#Life 1.06\n1 99999999999999999999\n", Some(2), "64-bit"),
        ("#Life 1.06\n1 0\n2 one\n", Some(3), "neither"),
        ("#Life 1.05\n#P 1\n.*\n", Some(2), "position"),
        ("#Life 1.05\n#P 0 9223372036854775807\n.*\n", Some(3), "64-bit"),
        ("#Life 1.05\n.*\n.?*\n", Some(3), "neither"),
        ("#MCell 4.20\n#GAME Generations\n#RULE 345/2/400\n#L AB\n", Some(3), "Generations"),
        ("#MCell 4.20\n#GAME Rules table\n#RULE 3,0,0,1\n#L A\n", Some(3), "starts with 1 or 2"),
        ("#MCell 4.20\n#GAME Rules table\n#RULE 1,0,0,300\n#L A\n", Some(3), "from 0 to 255"),
        ("#MCell 4.20\n#GAME Weighted Life\n#L A\n", Some(2), "no #RULE"),
        ("#Life 1.05\n *\n  *\n***\n", Some(3), "indented unevenly"),
        ("#MCell 4.20\n#L .A$..A!3A\n", Some(2), "among the cells"),
        ("#MCell 4.20\n#BOARD big\n#L A\n", Some(2), "not a size"),
        ("#MCell 4.20\n#L A$3\n", Some(2), "cut short"),
        ("xs5_33", None, "has 4 live cells"),
        ("xp2_", None, "cut short"),
        ("xp2_7y", None, "no count"),
        ("xq4_153_153", None, "states that the rule lacks"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", None, "holds no cells"),
    ]);
}

#[test]
fn damaged_gzip() {
    let whole = gzip(format!("{HEADER}\n{}!", "bo$".repeat(9000)));
    for length in [2, 9, whole.len() / 2, whole.len() - 1] {
        let error = try_read(&whole[..length]).unwrap_err().to_string();
        assert_eq!(error, "the gzip data is cut short", "at {length} bytes");
    }
    let mut wrong_sum = whole.clone();
    wrong_sum[whole.len() - 6] ^= 1;
    assert!(try_read(wrong_sum).unwrap_err().to_string().starts_with("the gzip data is damaged"));
}

#[test]
fn a_message_is_one_short_printable_line() {
    let error = try_read(format!("x = 1, y = 1, rule = \x07\u{9b}{}\no!", "long".repeat(500))).unwrap_err();
    let message = error.in_file("two\nlines\x1b[2J.rle").to_string();
    assert!(message.starts_with("two\\nlines\\u{1b}[2J.rle, line 1: bad rule \"\\u{7}\\u{9b}long"), "{message}");
    assert!(message.len() < 250 && !message.contains(char::is_control), "{message}");
}
